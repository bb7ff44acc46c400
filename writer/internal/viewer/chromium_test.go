package viewer

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"os"
	"strings"
	"sync"

	"github.com/chromedp/cdproto/input"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// chromium is a browser that is driven through the DevTools protocol.
type chromium struct {
	ctx     context.Context
	cancels []context.CancelFunc

	mutex   sync.Mutex
	console []string
}

func startChromium(path string) (browser, error) {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path),
		chromedp.Flag("use-angle", "swiftshader"), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND"))
	for _, flag := range []string{
		"disable-quic", "disable-gpu-compositing", "disable-component-update", "disable-lcd-text", "no-proxy-server",
		"enable-unsafe-swiftshader",
	} {
		options = append(options, chromedp.Flag(flag, true))
	}
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	allocator, stopAllocator := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, stop := chromedp.NewContext(allocator)
	c := &chromium{ctx: ctx, cancels: []context.CancelFunc{stop, stopAllocator}}
	if err := chromedp.Do(ctx); err != nil {
		c.stop()
		return nil, err
	}
	messages := chromedp.Console(ctx)
	go func() {
		for message, err := range messages {
			if err != nil {
				return
			}
			if !strings.Contains(message.Text, "Performance") { // the software driver's remarks on screenshots
				c.mutex.Lock()
				c.console = append(c.console, fmt.Sprint(message))
				c.mutex.Unlock()
			}
		}
	}()
	return c, nil
}

func (c *chromium) stop() {
	for _, cancel := range c.cancels {
		cancel()
	}
}

func (c *chromium) complaints() (news []string) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	news, c.console = c.console, nil
	return news
}

func (c *chromium) show(address string, window image.Point) error {
	return chromedp.Do(c.ctx, chromedp.EmulateViewport(int64(window.X), int64(window.Y)), chromedp.Navigate(address))
}

func (c *chromium) evaluate(expression string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(c.ctx, patience)
	defer cancel()
	value, err := chromedp.Run(ctx, chromedp.Evaluate[any](expression, chromedp.EvalAwaitPromise))
	if err != nil {
		return nil, err
	}
	return json.Marshal(value)
}

func (c *chromium) screenshot() ([]byte, error) {
	shot, err := chromedp.Call(c.ctx, cdppage.CaptureScreenshot,
		cdppage.CaptureScreenshotParams{OptimizeForSpeed: new(true)})
	if err != nil {
		return nil, err
	}
	return shot.Data, nil
}

func (c *chromium) mouse(event input.DispatchMouseEventParams, at image.Point) error {
	event.X, event.Y = float64(at.X), float64(at.Y)
	_, err := chromedp.Call(c.ctx, input.DispatchMouseEvent, event)
	return err
}

func (c *chromium) drag(from, to image.Point, held button) error {
	if held == noButton {
		return c.mouse(input.DispatchMouseEventParams{Type: "mouseMoved"}, to)
	}
	press := input.DispatchMouseEventParams{Type: "mousePressed", Button: "left", Buttons: 1, ClickCount: 1}
	if held == rightButton {
		press.Button, press.Buttons = "right", 2
	}
	move, release := press, press
	move.Type, release.Type, release.Buttons = "mouseMoved", "mouseReleased", 0
	return errors.Join(c.mouse(press, from), c.mouse(move, to), c.mouse(release, to))
}

func (c *chromium) scroll(at image.Point, pixels int) error {
	return c.mouse(input.DispatchMouseEventParams{Type: "mouseWheel", DeltaX: 1, DeltaY: float64(pixels)}, at)
}

func (c *chromium) touch(places [][]image.Point) error {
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
		if _, err := chromedp.Call(c.ctx, input.DispatchTouchEvent, event); err != nil {
			return err
		}
	}
	return nil
}

func (c *chromium) typeKeys(keys string) error {
	names := strings.NewReplacer(
		tabKey, kb.Tab, enter, kb.Enter, escape, kb.Escape, leftKey, kb.ArrowLeft, rightKey, kb.ArrowRight)
	for _, key := range names.Replace(keys) {
		// Encode sends a key's text as an event of its own, which a page could not hold back as it can a user's.
		events := kb.Encode(key)
		down, up := events[0], events[len(events)-1]
		down.Text = events[1].Text
		for _, event := range []*input.DispatchKeyEventParams{down, up} {
			if _, err := chromedp.Call(c.ctx, input.DispatchKeyEvent, *event); err != nil {
				return err
			}
		}
	}
	return nil
}
