package viewer

import (
	"bytes"
	"context"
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

	"github.com/chromedp/cdproto/input"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
)

// The window's size, and the part of it where the lines are: beside the panel, and without the legend and the details.
var (
	window = image.Pt(900, 600)
	stage  = image.Rect(264, 0, 770, 500)
)

// A tab shows one page in headless Chromium.
type tab struct {
	t   *testing.T
	ctx context.Context
}

func findBrowser(t *testing.T) string {
	t.Helper()
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	t.Skip("there is no chromium on PATH to show the page in")
	return ""
}

func newBrowser(path string, flags ...string) (context.Context, context.CancelFunc) {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path),
		chromedp.Flag("use-angle", "swiftshader"))
	flags = append(flags,
		"disable-quic", "disable-gpu-compositing", "disable-component-update", "enable-unsafe-swiftshader")
	for _, flag := range flags {
		options = append(options, chromedp.Flag(flag, true))
	}
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	allocator, stopAllocator := chromedp.NewExecAllocator(context.Background(), options...)
	browser, stop := chromedp.NewContext(allocator)
	return browser, func() {
		stop()
		stopAllocator()
	}
}

// The tests share one browser and its tab, since starting either takes longer than most of them.
var (
	sharedBrowser     context.Context
	stopSharedBrowser = func() {}
)

func TestMain(m *testing.M) {
	m.Run()
	stopSharedBrowser()
}

func open(t *testing.T, page []byte) tab {
	t.Helper()
	if sharedBrowser == nil {
		sharedBrowser, stopSharedBrowser = newBrowser(findBrowser(t))
	}
	return openIn(sharedBrowser, t, page)
}

// openIn shows a page from a file, as a user would. Anything on the console fails the test; that includes
// an exception, a WebGL error, and a request that the page's security policy has blocked.
func openIn(browser context.Context, t *testing.T, page []byte) tab {
	t.Helper()
	if err := chromedp.Do(browser); err != nil {
		t.Fatalf("starting the browser: %v", err)
	}
	path := filepath.Join(t.TempDir(), "page.html")
	if err := os.WriteFile(path, page, 0o600); err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithTimeout(browser, 5*time.Minute)
	messages, done := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(done)
		for message, err := range messages {
			if err != nil {
				return
			}
			if !strings.Contains(message.Text, "Performance") { // the software driver's remarks on screenshots
				t.Errorf("the console says: %v", message)
			}
		}
	}()
	t.Cleanup(func() {
		stop()
		<-done
	})
	b := tab{t, ctx}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
	b.do(chromedp.EmulateViewport(int64(window.X), int64(window.Y), chromedp.EmulateTouch),
		chromedp.Navigate(address.String()))
	b.await(`!document.getElementById("message").textContent.startsWith("Loading")`)
	return b
}

func (b tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.t.Fatal(err)
	}
}

func get[T any](b tab, action chromedp.Action[T]) T {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, action)
	if err != nil {
		b.t.Fatal(err)
	}
	return value
}

// await lets two frames pass, in which input arrives, and then more until a condition holds.
func (b tab) await(condition string) {
	b.t.Helper()
	script := fmt.Sprintf(`(async () => { for (let n = 0; n < 2 || !(%s); n++) `+
		`await new Promise(requestAnimationFrame); return true })()`, condition)
	get(b, chromedp.Evaluate[bool](script, chromedp.EvalAwaitPromise))
}

// text returns what can be read in an element, with single spaces.
func (b tab) text(selector string) string {
	b.t.Helper()
	script := fmt.Sprintf(`((e) => e.hidden ? "" : e.innerText)(document.querySelector(%q))`, selector)
	return strings.Join(strings.Fields(get(b, chromedp.Evaluate[string](script))), " ")
}

func (b tab) press(selector string) { b.do(chromedp.Click(chromedp.CSS(selector))) }

func (b tab) choose(color string) {
	b.t.Helper()
	get(b, chromedp.Evaluate[bool](fmt.Sprintf(
		`Object.assign(document.getElementById("color"), {value: %q}).dispatchEvent(new Event("change"))`, color)))
}

// look returns the window, once all lines are drawn.
func (b tab) look() image.Image {
	b.t.Helper()
	b.await(`document.getElementById("stage").ariaBusy === "false"`)
	shot, err := chromedp.Call(b.ctx, cdppage.CaptureScreenshot,
		cdppage.CaptureScreenshotParams{OptimizeForSpeed: new(true)})
	if err != nil {
		b.t.Fatal(err)
	}
	img, err := png.Decode(bytes.NewReader(shot.Data))
	if err != nil {
		b.t.Fatal(err)
	}
	return img
}

// A hue tells a colour of the data from the greys of all else.
type hue func(r, g, b int) bool

func yellow(r, g, b int) bool { return r > b+60 && g > b+60 }
func purple(r, g, b int) bool { return r > g+15 && b > g+25 }
func teal(r, g, _ int) bool   { return g > r+40 }

// find returns the bounds of the stage's pixels of a hue.
func (b tab) find(match hue) (bounds image.Rectangle) {
	b.t.Helper()
	img := b.look()
	for y := stage.Min.Y; y < stage.Max.Y; y++ {
		for x := stage.Min.X; x < stage.Max.X; x++ {
			if red, green, blue, _ := img.At(x, y).RGBA(); match(int(red>>8), int(green>>8), int(blue>>8)) {
				bounds = bounds.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return bounds
}

func (b tab) mouse(event input.DispatchMouseEventParams, at image.Point) {
	b.t.Helper()
	event.X, event.Y = float64(at.X), float64(at.Y)
	if _, err := chromedp.Call(b.ctx, input.DispatchMouseEvent, event); err != nil {
		b.t.Fatal(err)
	}
}

// drag presses the left button, or the right, and lets go after a move. With no move it is a click.
func (b tab) drag(from, by image.Point, right bool) {
	b.t.Helper()
	event := input.DispatchMouseEventParams{Type: "mousePressed", Button: "left", Buttons: 1, ClickCount: 1}
	if right {
		event.Button, event.Buttons = "right", 2
	}
	b.mouse(event, from)
	event.Type = "mouseMoved"
	b.mouse(event, from.Add(by))
	event.Type, event.Buttons = "mouseReleased", 0
	b.mouse(event, from.Add(by))
}

// touch puts fingers down at the first places, moves them through the others, and lifts them.
func (b tab) touch(places ...[]image.Point) {
	b.t.Helper()
	for i, fingers := range append(places, nil) {
		event := input.DispatchTouchEventParams{Type: "touchMove", TouchPoints: []*input.TouchPoint{}}
		switch i {
		case 0:
			event.Type = "touchStart"
		case len(places):
			event.Type = "touchEnd"
		}
		for id, at := range fingers {
			event.TouchPoints = append(event.TouchPoints,
				&input.TouchPoint{X: float64(at.X), Y: float64(at.Y), ID: new(float64(id))})
		}
		if _, err := chromedp.Call(b.ctx, input.DispatchTouchEvent, event); err != nil {
			b.t.Fatal(err)
		}
	}
}
