package cache

import (
	"errors"
	"os"
	"slices"
	"testing"
	"time"
)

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
	blob, err := d.Obtain(t.Context(), name, 100, func(data []byte, _ func()) error {
		built = copy(data, name) > 0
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
	if got := names(t, d); !slices.Equal(got, []string{"a.v1", "c.v1"}) {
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

func TestFailedBuildStoresNothing(t *testing.T) {
	d, failure := Dir{Path: t.TempDir(), Limit: 1000}, errors.New("stopped")
	if _, err := d.Obtain(t.Context(), "a", 100, func([]byte, func()) error { return failure }); !errors.Is(err, failure) || names(t, d) != nil {
		t.Errorf("got %v and %v", err, names(t, d))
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
	if got := names(t, d); !slices.Equal(got, []string{"b.v1", "mapped.v1"}) {
		t.Errorf("the cache holds %v", got)
	}
}
