package broker

import (
	"fmt"
	"sync/atomic"

	"github.com/rs/zerolog"
)

// logger passes the server's log to zerolog. The server's own would end the
// process on a fatal error; this one keeps it for Start to return.
type logger struct {
	log   zerolog.Logger
	fatal atomic.Pointer[string]
}

func (l *logger) Noticef(format string, v ...any) { l.log.Debug().Msgf(format, v...) }
func (l *logger) Warnf(format string, v ...any)   { l.log.Warn().Msgf(format, v...) }
func (l *logger) Errorf(format string, v ...any)  { l.log.Error().Msgf(format, v...) }
func (*logger) Debugf(string, ...any)             {}
func (*logger) Tracef(string, ...any)             {}

func (l *logger) Fatalf(format string, v ...any) {
	message := fmt.Sprintf(format, v...)
	l.fatal.Store(&message)
	l.log.Error().Msg(message)
}
