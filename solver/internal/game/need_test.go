package game

import "testing"

func TestANeedIsFoundInTheWordsThatTellIt(t *testing.T) {
	for need, want := range map[Need]string{
		{0.01, false}: "about 0.1 seconds", {90, true}: "at least 90 seconds", {11_000, false}: "about 3 hours",
		{1e8, false}: "about 3 years", {1e30, false}: "at least 1000 years",
	} {
		want = "a whole proof needs " + want + " of search"
		if got, found := FindNeed("timed out after 1s; " + need.String()); need.String() != want || !found || got.String() != want {
			t.Errorf("%#v is spelled %q and read as %#v, want %q", need, need.String(), got, want)
		}
	}
	if got, found := FindNeed("timed out after 10 seconds"); found {
		t.Errorf("got %#v", got)
	}
}
