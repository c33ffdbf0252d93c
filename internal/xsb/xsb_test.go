package xsb_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/fewest/fewest/internal/xsb"
)

func read(t *testing.T, symbols, text string) string {
	t.Helper()
	s, err := xsb.ParseSymbols(symbols)
	if err != nil {
		return err.Error()
	}
	board, err := s.Board([]byte(text))
	if err != nil {
		return err.Error()
	}
	return string(board.AppendRows(nil))
}

func TestEverySpellingOfALevel(t *testing.T) {
	const want = `[" #####","#@$ .#","#*####"]`
	for text, symbols := range map[string]string{
		" #####\n#@$ .#\n#*#\n":                       "",
		"\r\n-#####\r\n#@$_.#\r\n#*##":                "",
		` #####\n#@$ .#\n#*#`:                         "",
		" #####|#@$ .#|#*#":                           "",
		"\u00a0#####/#pb .#/#B#":                      "",
		"-5#|#@$-.#|#*2(2#)":                          "",
		"- # # # # #\n# @ $ - . #\n# * #":             "",
		`[" #####", "#@$ .#", "#*#"]`:                 "",
		`[' #####', '#@$ .#', '#*#']`:                 "",
		`[[" "],["#","@","$"," ",".","#"],["#","*"]]`: "",
		"_ # # # # #\n# P X _ O #\n# √ #":             "#_OX√PS",
		"[[1],[0,5,4,1,2,0],[0,3]]":                   "0124356",
		"⬜️🧱|🧱🙂📦⬜️🎯🧱|🧱✅":                              "🧱⬜️🎯📦✅🙂😀",
	} {
		if got := read(t, symbols, text); got != want {
			t.Errorf("%q is %s", text, got)
		}
		if symbols == "" && !strings.Contains(text, "p") && !xsb.Resembles([]byte(text)) {
			t.Errorf("%q does not resemble a level", text)
		}
	}
}

func TestOtherTextsResembleNoLevel(t *testing.T) {
	for _, text := range []string{"#R.O#", "+---+\n|R.O|\n+---+", "+-+-+\n|1|.|\n+-+-+", "1 2 3 @", "#*.#", "me@example.com", "$1.50", "+", "@alice"} {
		if xsb.Resembles([]byte(text)) {
			t.Errorf("%q resembles a level", text)
		}
	}
}

func TestBadLevelsSayWhy(t *testing.T) {
	for text, want := range map[string]string{
		"#@$.#\n#\t#":            `row 2, column 2 holds "\t"`,
		"#@$.#|#3":               `holds "3"`,
		"#$.#":                   "no player",
		"@$.999(999(999(999#)))": "at most 64x64",
		strings.Repeat("#|", 65): "at most 64x64",
		`["#@$.#", 5]`:           "do not hold rows",
		`[["#@","$","."]]`:       "do not hold rows",
		"":                       "empty",
	} {
		if got := read(t, "", text); !strings.Contains(got, want) {
			t.Errorf("%.40q: %s, want %s", text, got, want)
		}
	}
	for _, symbols := range []string{"#_O", "##OX√PS"} {
		if got := read(t, symbols, "#"); !strings.Contains(got, "seven different") {
			t.Errorf("%q: %s", symbols, got)
		}
	}
}

// split lists a file's levels as title@line, with the number of rows unless it is 3.
func split(text string) string {
	var s xsb.Splitter
	var found []string
	note := func(level xsb.Level, ok bool) {
		if rows := strings.Count(string(level.Text), "\n"); ok {
			found = append(found, strings.TrimSuffix(fmt.Sprintf("%s@%d/%d", level.Title, level.Line, rows), "/3"))
		}
	}
	for i, line := range strings.Split(strings.ReplaceAll(text, "<>", " ####\n#@$.#\n#####"), "\n") {
		note(s.Add([]byte(line), int64(i+1)))
	}
	note(s.End())
	return strings.Join(found, " ")
}

func TestFilesOfLevels(t *testing.T) {
	for text, want := range map[string]string{
		"<>\n\n<>":             "@1 @5",
		"; 0\n<>\n\n; 1\n<>\n": "0@2 1@7",
		";1\n<>\n;2\n<>":       "1@2 2@6",
		"<>\n; 1\n\n<>\n; 2\n": "1@1 2@6",
		"; A set\n; by me\n\n \n; 44\n'Duh!'\n\n<>":                "44@8",
		"; A set\n; by me\n\n<>\n\n'Second'\n\n<>":                 "@4 Second@10",
		"Level 1\n<>\nLevel 2: Hard\n<>":                           "Level 1@2 Level 2: Hard@6",
		"My set\n\n<>\nTitle: A\nAuthor: Me\n\n<>\nTitle: B":       "A@3 B@9",
		"<>\nTitle: A\n<>\nTitle: B":                               "A@1 B@5",
		"Title: A\n<>\nTitle: B\n<>":                               "A@2 B@6",
		"Title: A\n\n<>\n\nTitle: B\n\n<>":                         "A@3 B@9",
		"<>\n\nTitle: A\n\n<>\n\nTitle: B":                         "@1 @7",
		":: # wall ::\n\nA\n\n<>\nAuthor: Me\n\nSolution\nR\n\n<>": "A@5 @13",
		"##########\n\n-----\n\n### Level one ###\n<>\n\n# 2\n<>":  "Level one@6 2@11",
		"1.\n5#|#@$.#|5#":                                          "1.@2/1",
		"#####\n#@$.# ; here\n# x #\n#####":                        "@1/4",
	} {
		if got := split(text); got != want {
			t.Errorf("%q has %s, want %s", text, got, want)
		}
	}
}

func FuzzLevels(f *testing.F) {
	f.Add("; 1\n5#|#@$.#|2(2#)\nTitle: A")
	f.Add(`[["#","@"],["$","."]]`)
	f.Fuzz(func(t *testing.T, text string) {
		split(text)
		if rows := read(t, "", text); strings.HasPrefix(rows, "[") && read(t, "", rows) != rows {
			t.Errorf("%q is %s, which is read as %s", text, rows, read(t, "", rows))
		}
	})
}
