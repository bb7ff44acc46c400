package viewer

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"image/png"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/flowtrace/flowtrace/internal/dev/testenv"
)

// patience is how long a browser may take over anything, on a machine that is busy with other tests.
const patience = 2 * time.Minute

var desktop = image.Pt(800, 500)

// Keys that have no letter, as WebDriver numbers them.
const (
	tabKey   = "\ue004"
	enter    = "\ue007"
	escape   = "\ue00c"
	leftKey  = "\ue012"
	rightKey = "\ue014"
)

// A button is one of the mouse, as WebDriver numbers them.
type button int

const (
	noButton    button = -1
	leftButton  button = 0
	rightButton button = 2
)

// A browser is a headless one with one tab. Its input takes the way of a user's.
type browser interface {
	show(address string, window image.Point) error
	// evaluate returns the value of an expression as JSON. It awaits a promise.
	evaluate(expression string) ([]byte, error)
	screenshot() ([]byte, error)
	// drag presses a button, moves the mouse, and lets go.
	drag(from, to image.Point, held button) error
	scroll(at image.Point, pixels int) error
	// touch puts fingers down at the first places, moves them through the others, and lifts them.
	touch(places [][]image.Point) error
	typeKeys(keys string) error
	// complaints returns what has come to the console since the last call: exceptions, WebGL's errors, and
	// requests that the page's security policy has blocked.
	complaints() []string
	stop()
}

// A launcher starts its browser once, for all tests, since that takes longer than most of them.
type launcher struct {
	programs []string
	start    func(path string) (browser, error)
	browser  browser
	err      error
}

var (
	chromiumLauncher = &launcher{
		programs: []string{"chromium", "chromium-browser", "google-chrome"}, start: startChromium,
	}
	firefoxLauncher = &launcher{programs: []string{"firefox", "firefox-esr"}, start: startFirefox}
	launchers       = []*launcher{chromiumLauncher, firefoxLauncher}

	errUnavailable = errors.New("the page cannot be shown")
)

func TestMain(m *testing.M) {
	m.Run()
	for _, l := range launchers {
		if l.browser != nil {
			l.browser.stop()
		}
	}
}

func (l *launcher) launch() (browser, error) {
	for _, name := range l.programs {
		if path, err := exec.LookPath(name); err == nil {
			return l.start(path)
		}
	}
	return nil, fmt.Errorf("%w: there is no %s on PATH", errUnavailable, l.programs[0])
}

// tab returns that of the browser. Anything that comes to its console fails the test.
func (l *launcher) tab(t *testing.T) tab {
	t.Helper()
	if l.browser == nil && l.err == nil {
		l.browser, l.err = l.launch()
	}
	if errors.Is(l.err, errUnavailable) {
		t.Skip(l.err)
	} else if l.err != nil {
		t.Fatalf("starting %s: %v", l.programs[0], l.err)
	}
	t.Cleanup(func() {
		for _, complaint := range l.browser.complaints() {
			t.Errorf("the console says: %s", complaint)
		}
	})
	return tab{t, l.browser}
}

// inEachBrowser runs a test in each. The tests of what is unlikely to differ take only Chromium, through open.
func inEachBrowser(t *testing.T, test func(t *testing.T, b tab)) {
	t.Helper()
	for _, l := range launchers {
		t.Run(l.programs[0], func(t *testing.T) {
			if l == firefoxLauncher && !testenv.All() {
				t.Skip("it repeats in Firefox what Chromium has shown; FLOWTRACE_TEST_ALL=1 runs it")
			}
			test(t, l.tab(t))
		})
	}
}

func open(t *testing.T, page []byte) tab {
	t.Helper()
	b := chromiumLauncher.tab(t)
	b.open(page, desktop)
	return b
}

// A tab is a browser in the hands of a test, which an error ends.
type tab struct {
	t       *testing.T
	browser browser
}

func (b tab) must(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

// open shows a page from a file, as a user would.
func (b tab) open(page []byte, window image.Point) {
	b.t.Helper()
	path := filepath.Join(b.t.TempDir(), "page.html")
	b.must(os.WriteFile(path, page, 0o600))
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
	b.must(b.browser.show(address.String(), window))
	b.await(`!document.getElementById("message").textContent.startsWith("Loading")`)
}

func get[T any](b tab, format string, args ...any) (value T) {
	b.t.Helper()
	text, err := b.browser.evaluate(fmt.Sprintf(format, args...))
	b.must(err)
	b.must(json.Unmarshal(text, &value))
	return value
}

// await lets two frames pass, in which input arrives, and then more until a condition holds.
func (b tab) await(condition string) {
	b.t.Helper()
	get[bool](b, `(async () => { for (let n = 0; n < 2 || !(%s); n++) `+
		`await new Promise(requestAnimationFrame); return true })()`, condition)
}

// settle waits until all lines are drawn.
func (b tab) settle() {
	b.t.Helper()
	b.await(`document.getElementById("stage").ariaBusy === "false"`)
}

// text returns what can be read in an element, with single spaces.
func (b tab) text(selector string) string {
	b.t.Helper()
	text := get[string](b, `((e) => e.hidden ? "" : e.innerText)(document.querySelector(%q))`, selector)
	return strings.Join(strings.Fields(text), " ")
}

func (b tab) expect(selector, want string) {
	b.t.Helper()
	if b.settle(); b.text(selector) != want {
		b.t.Errorf("%s says %q, not %q", selector, b.text(selector), want)
	}
}

// bounds scrolls to an element, and returns where it is.
func (b tab) bounds(selector string) image.Rectangle {
	b.t.Helper()
	r := get[[4]int](b, `((e) => { e.scrollIntoView({block: "nearest"}); const r = e.getBoundingClientRect(); `+
		`return [r.left, r.top, r.right, r.bottom].map(Math.round) })(document.querySelector(%q))`, selector)
	return image.Rect(r[0], r[1], r[2], r[3])
}

// set gives a list or a slider a value.
func (b tab) set(selector string, value any) {
	b.t.Helper()
	get[bool](b, `["input", "change"].every((name) => `+
		`Object.assign(document.querySelector(%q), {value: %q}).dispatchEvent(new Event(name)))`,
		selector, fmt.Sprint(value))
}

// listen makes written return the texts that are drawn on a canvas from now on.
func (b tab) listen() {
	b.t.Helper()
	get[bool](b, `(({prototype: p}) => { const {clearRect, fillText} = p;
		p.clearRect = function (...all) { window.written = []; clearRect.apply(this, all) };
		p.fillText = function (text, x, y) {
			const {e, f} = this.getTransform(), r = this.canvas.getBoundingClientRect();
			written.push({text, at: {x: Math.round(r.left + e), y: Math.round(r.top + f)}});
			fillText.call(this, text, x, y);
		};
		return true })(CanvasRenderingContext2D)`)
}

// written returns where each text of the last frame has its middle.
func (b tab) written() map[string]image.Point {
	b.t.Helper()
	b.settle()
	places := map[string]image.Point{}
	for _, label := range get[[]struct {
		Text string
		At   image.Point
	}](b, "written") {
		places[label.Text] = label.At
	}
	return places
}

func (b tab) drag(from, by image.Point, held button) {
	b.must(b.browser.drag(from, from.Add(by), held))
}
func (b tab) hover(at image.Point)              { b.drag(at, image.Point{}, noButton) }
func (b tab) click(at image.Point)              { b.drag(at, image.Point{}, leftButton) }
func (b tab) press(selector string)             { b.click(middle(b.bounds(selector))) }
func (b tab) scroll(at image.Point, pixels int) { b.must(b.browser.scroll(at, pixels)) }
func (b tab) touch(places ...[]image.Point)     { b.must(b.browser.touch(places)) }
func (b tab) typeKeys(keys string)              { b.must(b.browser.typeKeys(keys)) }

// window returns a picture of it, once all lines are drawn.
func (b tab) window() image.Image {
	b.t.Helper()
	b.settle()
	shot, err := b.browser.screenshot()
	b.must(err)
	img, err := png.Decode(bytes.NewReader(shot))
	b.must(err)
	return img
}

// look returns a picture of the stage, inside the ring that shows its focus.
func (b tab) look() sight {
	b.t.Helper()
	return sight{b.window(), b.bounds("#stage").Inset(5)}
}

func (b tab) find(match hue) image.Rectangle { return b.look().find(match) }
