package puzzle

import (
	"context"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/fewest/fewest/solver/internal/game"
	"github.com/fewest/fewest/solver/internal/proof"
)

func TestBuildOutlivesItsSearchAndHoldsUpNoQuickOne(t *testing.T) {
	t.Parallel()
	s, budget := newSearcher(t)
	ctx, cancel := context.WithCancel(t.Context())
	resume, builds := make(chan struct{}), 0
	release := sync.OnceFunc(func() { close(resume) })
	defer release()
	s.library.config.Progress = func(name string, done float64) {
		if strings.HasSuffix(name, "large") {
			cancel()
			<-resume
			if done == 1 {
				builds++
			}
		}
	}
	random := rand.New(rand.NewPCG(3, 3))
	next := func() game.Task { return walk(random, 3, 4, 0, 5000) }
	stock(t, s, next())
	shelf := s.setting(next()).shelf
	small := shelf.best.Load()

	shelf.spent.Store(max(shelf.due.Load(), shelf.largeDue()))
	for err := error(nil); !errors.Is(err, context.Canceled); {
		err = s.Search(next(), &game.Budget{Context: ctx}, new(game.Answer))
	}
	for before := shelf.spent.Load(); shelf.spent.Load() < before+10*game.PollEvery; {
		*budget = game.Budget{Context: t.Context()}
		if err := s.Search(next(), budget, new(game.Answer)); err != nil {
			t.Fatal(err)
		}
	}
	release()
	s.library.upgrades.Wait()
	if shelf.best.Load() == small || builds != 1 {
		t.Errorf("%d builds ended, and the large tables are in use: %v", builds, shelf.best.Load() != small)
	}
}

func TestLongSearchWaitsForABuildOffTheClock(t *testing.T) {
	budget := &game.Budget{Context: t.Context(), Timeout: time.Millisecond}
	for budget.Spent() < budget.Timeout/4 {
		_ = budget.Check()
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	budget.Context = ctx
	if err := (&upgrade{slow: true}).await(budget); !errors.Is(err, context.Canceled) {
		t.Errorf("it did not wait: %v", err)
	}
	spent := budget.Spent()
	budget.Context = t.Context()
	_ = budget.Check()
	if budget.Spent() != spent {
		t.Errorf("the wait counted for %v", budget.Spent()-spent)
	}
}

func TestGivingUpForecastsTheProof(t *testing.T) {
	s, budget := newSearcher(t)
	budget.Timeout = 50 * time.Millisecond
	err := s.Search(walk(rand.New(rand.NewPCG(4, 4)), 6, 6, 0, 100_000), budget, new(game.Answer))
	if want := `^timed out after 50ms; a whole proof needs (about|at least) [\d.]+ \w+ of search$`; err == nil || !regexp.MustCompile(want).MatchString(err.Error()) {
		t.Errorf("got %v", err)
	}
}

func TestAPartOnTablesThatChangedReachesNothing(t *testing.T) {
	t.Parallel()
	s, budget := newSearcher(t)
	task := walk(rand.New(rand.NewPCG(3, 3)), 3, 4, 0, 200)
	stock(t, s, task)
	part := proof.Part{Mode: proof.Forward, Bound: len(searchPlainly(task)) - 2, Span: proof.Span{To: proof.End}}
	if finding, err := s.work(task, part, budget); err != nil || finding.Reached != proof.End {
		t.Fatalf("on sound tables: %+v, %v", finding, err)
	}
	files, _ := filepath.Glob(filepath.Join(s.library.config.Cache.Path, "*.tables"))
	if err := os.Chtimes(files[0], time.Time{}, time.Unix(1, 0)); err != nil {
		t.Fatal(err)
	}
	if finding, err := s.work(task, part, budget); !errors.Is(err, errOutgrown) || finding.Reached != part.From || finding.Estimate != 0 {
		t.Errorf("got %+v, %v", finding, err)
	}
}
