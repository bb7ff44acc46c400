package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/flowtrace/flowtrace/internal/dev/testenv"
)

// A block is fenced code in a page.
type block struct {
	language, text string
	exempt         bool // by a comment "not run" before it, or because the reader has a path/to/ to fill in
}

var fenced = regexp.MustCompile("(?ms)^(<!-- not run: [^\n]+ -->\n+)?```(\\w*)\n(.*?)^```$")

func blocksOf(page string) (blocks []block) {
	for _, match := range fenced.FindAllStringSubmatch(page, -1) {
		exempt := match[1] != "" || strings.Contains(match[3], "path/to/")
		blocks = append(blocks, block{language: match[2], text: match[3], exempt: exempt})
	}
	return blocks
}

func forEachPage(t *testing.T, test func(t *testing.T, path, page string)) {
	root := testenv.Root(t)
	paths, err := filepath.Glob(filepath.Join(root, "docs", "*.md"))
	check(t, err)
	for _, path := range append(paths, filepath.Join(root, "README.md")) {
		t.Run(filepath.Base(path), func(t *testing.T) { test(t, path, readFile(t, path)) })
	}
}

// In a page's shell blocks "go run ." is the command under test, and make and go test only plan their work.
const shellPrelude = `set -eu
make() { command make -n -C "$ROOT" "$@" >/dev/null; }
go() {
	case "$1 ${2:-}" in
	"run .") shift 2; flowtrace "$@" ;;
	"test "*) command go -C "$ROOT" test -n "$2" 2>/dev/null ;;
	*) command go "$@" ;;
	esac
}
`

var publicData = regexp.MustCompile(`<!-- data: (\S+) -->`)

// A page's blocks run in order, in one folder that begins with only testdata, and the public data that the page names.
func TestDocsRun(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil || testing.Short() {
		t.Skip("the docs' commands need a shell, and are not run with -short")
	}
	root := testenv.Root(t)
	forEachPage(t, func(t *testing.T, _, page string) {
		t.Parallel()
		folder := t.TempDir()
		check(t, os.CopyFS(filepath.Join(folder, "testdata"), os.DirFS(filepath.Join(root, "testdata"))))
		for _, match := range publicData.FindAllStringSubmatch(page, -1) {
			data := readFile(t, testenv.Data(t, match[1]))
			check(t, os.WriteFile(filepath.Join(folder, filepath.Base(match[1])), []byte(data), 0o600))
		}
		run := func(dir, program string, args ...string) {
			command := exec.CommandContext(t.Context(), program, args...)
			command.Dir, command.Env = dir, append(os.Environ(), "ROOT="+root)
			if output, err := command.CombinedOutput(); err != nil {
				t.Fatalf("%s: %v\n%s", args[len(args)-1], err, output[max(len(output)-2000, 0):])
			}
		}
		for _, b := range blocksOf(page) {
			switch {
			case b.exempt:
			case b.language == "sh":
				run(folder, "sh", "-c", shellPrelude+b.text)
			case b.language == "python" && strings.Contains(page, "import flowtrace\n"): // python/tests runs these
			case b.language == "python":
				run(folder, testenv.Interpreter(t), "-c", b.text)
			case b.language == "go" && strings.Contains(b.text, "package main\n"):
				source := filepath.Join(t.TempDir(), "main.go")
				check(t, os.WriteFile(source, []byte(b.text), 0o600))
				run(root, "go", "build", "-o", source+".exe", source)
				run(folder, "env", source+".exe")
			case b.language == "go":
				requireInSource(t, root, b.text)
			}
		}
	})
}

// requireInSource fails unless a fragment of Go is quoted from a file that is compiled.
func requireInSource(t *testing.T, root, fragment string) {
	squeeze := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	quotes := func(path string) bool { return strings.Contains(squeeze(readFile(t, path)), squeeze(fragment)) }
	for _, pattern := range []string{"*/*.go", "*/*/*.go", "examples/*/*/*.go"} {
		paths, err := filepath.Glob(filepath.Join(root, pattern))
		check(t, err)
		if slices.ContainsFunc(paths, quotes) {
			return
		}
	}
	t.Errorf("this is neither a whole program, nor quoted from a Go file:\n%s", fragment)
}

func TestDocsUseOnlyFlagsThatExist(t *testing.T) {
	invocation := regexp.MustCompile(`(?m)^(?:\$ )?(?:bin/)?flowtrace ([^#|>\[\n]*)(?:[#|>]|$)`)
	forEachPage(t, func(t *testing.T, _, page string) {
		for _, b := range blocksOf(page) {
			for _, match := range invocation.FindAllStringSubmatch(b.text, -1) {
				all := commands()
				line := splitArguments(all, strings.Fields(match[1]))
				if err := line.check(all); err != nil && !line.has("help", "version") {
					t.Errorf("%s: %v", match[0], err)
				}
			}
		}
	})
}

func TestDocsLinkToWhatExists(t *testing.T) {
	link := regexp.MustCompile(`(?:\]\(|src=")([^)":#]*)(?:#([^)]+))?[)"]`)
	heading, dropped := regexp.MustCompile(`(?m)^#+ (.*)$`), regexp.MustCompile(`[^\pL\pN -]`)
	forEachPage(t, func(t *testing.T, path, page string) {
		for _, match := range link.FindAllStringSubmatch(fenced.ReplaceAllString(page, ""), -1) {
			target := path
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(path), match[1])
			}
			isAnchor := func(title []string) bool {
				return strings.ReplaceAll(dropped.ReplaceAllString(strings.ToLower(title[1]), ""), " ", "-") == match[2]
			}
			if _, err := os.Stat(target); err != nil {
				t.Error(err)
			} else if match[2] != "" &&
				!slices.ContainsFunc(heading.FindAllStringSubmatch(readFile(t, target), -1), isAnchor) {
				t.Errorf("%s has no heading for #%s", target, match[2])
			}
		}
	})
}
