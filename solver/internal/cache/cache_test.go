package cache

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"
	"time"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func names(t *testing.T, d Dir) (names []string) {
	t.Helper()
	entries, err := d.List()
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		names = append(names, entry.Name)
	}
	return names
}

func obtain(t *testing.T, d Dir, name string) (built bool) {
	t.Helper()
	blob, err := d.Obtain(t.Context(), name, 100, func(b *Build) error {
		built = copy(b.Data, name) > 0
		return nil
	})
	if err != nil || blob.Unsaved != nil || string(blob.Data[:len(name)]) != name {
		t.Fatalf("%s: %+v, %v", name, blob, err)
	}
	blob.Close()
	return built
}

func TestLeastRecentlyUsedFilesMakeRoom(t *testing.T) {
	d := Dir{Path: t.TempDir(), Limit: 2 * (100 + sumBytes)}
	yesterday := time.Now().Add(-24 * time.Hour)
	for _, name := range []string{"a", "b"} {
		obtain(t, d, name)
		if err := errors.Join(os.Chtimes(d.file(name), yesterday, yesterday), os.Chtimes(d.file(name)+".lock", yesterday, yesterday)); err != nil {
			t.Fatal(err)
		}
	}
	if obtain(t, d, "a") {
		t.Error("a stored file was built again")
	}
	obtain(t, d, "c")
	if got := names(t, d); !slices.Equal(got, []string{"a.v2", "c.v2"}) {
		t.Errorf("the cache holds %v", got)
	}
}

func TestAnotherNamesFileIsNotTrusted(t *testing.T) {
	d := Dir{Path: t.TempDir(), Limit: 1000}
	obtain(t, d, "a")
	if err := os.Rename(d.file("a"), d.file("b")); err != nil || !obtain(t, d, "b") {
		t.Errorf("it was not rebuilt (%v)", err)
	}
}

// interrupted leaves a build of "a" that has finished its first five bytes.
func interrupted(t *testing.T) Dir {
	t.Helper()
	d, failure := Dir{Path: t.TempDir(), Limit: 100 + sumBytes}, errors.New("stopped")
	_, err := d.Obtain(t.Context(), "a", 100, func(b *Build) error {
		copy(b.Data, "firstunfinished")
		b.Keep(2)
		b.Keep(5)
		return failure
	})
	if got := names(t, d); !errors.Is(err, failure) || !slices.Equal(got, []string{"a.v2 (unfinished)"}) {
		t.Fatalf("got %v and %v", err, got)
	}
	return d
}

func TestABuildGoesOnFromWhatIsSound(t *testing.T) {
	for name, c := range map[string]struct{ ending, content, want string }{
		"as it was left":             {lockEnding, "", "first"},
		"killed while it wrote more": {partEnding, "first" + strings.Repeat("x", 200), "first"},
		"a damaged part":             {partEnding, "fIrst", ""},
		"a short part":               {partEnding, "fir", ""},
		"an empty mark":              {markEnding, "", ""},
		"a damaged mark":             {markEnding, strings.Repeat("\xff", markBytes), ""},
	} {
		t.Run(name, func(t *testing.T) {
			d := interrupted(t)
			check(t, os.WriteFile(d.file("a")+c.ending, []byte(c.content), 0o600))
			blob, err := d.Obtain(t.Context(), "a", 100, func(b *Build) error {
				if got := strings.TrimRight(string(b.Data), "\x00"); got != c.want || b.Done != len(got) {
					t.Errorf("the build goes on from %q, and %d bytes", got, b.Done)
				}
				copy(b.Data, "first, second")
				return nil
			})
			check(t, err)
			defer blob.Close()
			if got := names(t, d); blob.Unsaved != nil || !slices.Equal(got, []string{"a.v2"}) {
				t.Errorf("the cache holds %v (%v)", got, blob.Unsaved)
			}
		})
	}
}

func TestAnUnfinishedBuildMakesRoomAndIsCleared(t *testing.T) {
	d := interrupted(t)
	obtain(t, d, "b")
	if got := names(t, d); !slices.Equal(got, []string{"b.v2"}) {
		t.Errorf("the cache holds %v", got)
	}
	d = interrupted(t)
	check(t, d.Clear())
	if left, err := os.ReadDir(d.Path); err != nil || len(left) > 0 {
		t.Errorf("%v are left (%v)", left, err)
	}
}

// A folder that is not empty stands for a file that Windows will not remove.
func TestAFileThatCannotGoIsPassedOver(t *testing.T) {
	d := Dir{Path: t.TempDir(), Limit: 1 << 20}
	yesterday := time.Now().Add(-24 * time.Hour)
	if err := errors.Join(os.MkdirAll(d.file("mapped")+"/inside", 0o750), os.Chtimes(d.file("mapped"), yesterday, yesterday)); err != nil {
		t.Fatal(err)
	}
	obtain(t, d, "a")
	entries, _ := d.List()
	d.Limit = entries[0].Bytes + entries[1].Bytes
	obtain(t, d, "b")
	if got := names(t, d); !slices.Equal(got, []string{"b.v2", "mapped.v2"}) {
		t.Errorf("the cache holds %v", got)
	}
}
