package rawjson

import (
	"encoding/hex"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// The characters that have a short escape, and its letter.
const (
	shortEscaped = "\"\\\b\f\n\r\t/"
	shortLetters = `"\bfnrt/`
)

// AppendString appends UTF-8 text as a string.
func AppendString(dst, text []byte) []byte {
	dst = append(dst, '"')
	for {
		n := plainPrefix(text)
		dst = append(dst, text[:n]...)
		if n == len(text) {
			return append(dst, '"')
		}
		if short := strings.IndexByte(shortEscaped, text[n]); short >= 0 {
			dst = append(dst, '\\', shortLetters[short])
		} else {
			dst = appendEscape(dst, text[n])
		}
		text = text[n+1:]
	}
}

// appendEscape appends the \u escape of a character below 256.
func appendEscape(dst []byte, char byte) []byte {
	return hex.AppendEncode(append(dst, `\u00`...), []byte{char})
}

// Unquote returns the text of a valid string: a part of it, or of *scratch,
// which it overwrites, if there are escapes to resolve.
func Unquote(quoted []byte, scratch *[]byte) []byte {
	rest := quoted[1 : len(quoted)-1]
	n := plainPrefix(rest)
	if n == len(rest) {
		return rest
	}
	text := (*scratch)[:0]
	for ; n < len(rest); n = plainPrefix(rest) {
		char, size := escaped(rest[n:])
		text, rest = append(text, rest[:n]...), rest[n+max(size, 1):]
		if low, size := escaped(rest); utf16.DecodeRune(char, low) != utf8.RuneError {
			char, rest = utf16.DecodeRune(char, low), rest[size:]
		}
		text = utf8.AppendRune(text, char)
	}
	text = append(text, rest...)
	*scratch = text
	return text
}

// escaped decodes the escape with which text starts; size is 0 if it has none.
func escaped(text []byte) (char rune, size int) {
	if len(text) < 2 || text[0] != '\\' {
		return 0, 0
	}
	if short := strings.IndexByte(shortLetters, text[1]); short >= 0 {
		return rune(shortEscaped[short]), 2
	}
	if len(text) < 6 || text[1] != 'u' {
		return 0, 0
	}
	var code [2]byte
	if _, err := hex.Decode(code[:], text[2:6]); err != nil {
		return 0, 0
	}
	return rune(code[0])<<8 | rune(code[1]), 6
}

// AppendUint appends a number. It is quickest for small ones, as tiles are.
func AppendUint(dst []byte, n uint64) []byte {
	if n < 10 {
		return append(dst, '0'+byte(n))
	}
	return strconv.AppendUint(dst, n, 10)
}

// EscapeControls spells the control characters of UTF-8 text (C0, DEL and C1)
// as JSON would, but for those in except. It returns text itself if it has none.
func EscapeControls(text []byte, except string) []byte {
	var escaped []byte
	start := 0
	for i, c := range text {
		size := 1
		if 0x80 <= c && c < 0xa0 && i > 0 && text[i-1] == 0xc2 {
			size = 2
		} else if c >= ' ' && c != 0x7f || strings.IndexByte(except, c) >= 0 {
			continue
		}
		escaped, start = appendEscape(append(escaped, text[start:i+1-size]...), c), i+1
	}
	if escaped == nil {
		return text
	}
	return append(escaped, text[start:]...)
}
