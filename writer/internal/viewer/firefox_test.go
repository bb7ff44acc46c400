package viewer

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"time"
)

// firefox is a browser that is driven through Marionette, its own protocol for WebDriver's commands.
// A message is its length, a colon, and JSON.
type firefox struct {
	process *exec.Cmd
	profile string
	conn    net.Conn
	replies *bufio.Reader
	logRead int
}

type object = map[string]any

// firefoxPreferences let it choose a port, keep it off the network, and spare it work that no test needs.
const firefoxPreferences = `
user_pref("marionette.port", 0);
user_pref("network.dns.disabled", true);
user_pref("network.proxy.type", 0);
user_pref("network.trr.mode", 5);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
user_pref("webgl.force-enabled", true);
user_pref("dom.ipc.processPrelaunch.enabled", false);
user_pref("browser.newtabpage.enabled", false);
user_pref("browser.sessionhistory.max_total_viewers", 0);
user_pref("layout.frame_rate", 30);
`

func startFirefox(path string) (browser, error) {
	profile, err := os.MkdirTemp("", "firefox")
	if err != nil {
		return nil, err
	}
	f := &firefox{profile: profile}
	if err := f.start(path); err != nil {
		f.stop()
		return nil, err
	}
	return f, nil
}

func (f *firefox) start(path string) error {
	if err := os.WriteFile(filepath.Join(f.profile, "user.js"), []byte(firefoxPreferences), 0o600); err != nil {
		return err
	}
	log, err := os.Create(filepath.Join(f.profile, "log"))
	if err != nil {
		return err
	}
	defer log.Close()
	f.process = exec.Command(path, "--headless", "--marionette", "--no-remote", "--profile", f.profile, "about:blank")
	// With no display, it has WebGL only through Mesa's EGL.
	f.process.Env = append(os.Environ(), "HOME="+f.profile, "MOZ_WEBGL_FORCE_EGL=1", "EGL_PLATFORM=surfaceless")
	f.process.Stdout, f.process.Stderr = log, log
	if err := f.process.Start(); err != nil {
		return err
	}
	if err := f.connect(); err != nil {
		return err
	}
	hasWebGL, err := f.evaluate(`document.createElement("canvas").getContext("webgl2") !== null`)
	if err == nil && string(hasWebGL) != "true" {
		return fmt.Errorf("%w: firefox has no WebGL 2 without Mesa's EGL and its software driver", errUnavailable)
	}
	return err
}

func (f *firefox) connect() (err error) {
	var port []byte
	for deadline := time.Now().Add(patience); len(port) == 0; time.Sleep(50 * time.Millisecond) {
		if port, _ = os.ReadFile(filepath.Join(f.profile, "MarionetteActivePort")); time.Now().After(deadline) {
			return fmt.Errorf("%w: firefox opens no port; as a snap, it cannot read %s", errUnavailable, f.profile)
		}
	}
	if f.conn, err = net.Dial("tcp", "127.0.0.1:"+string(port)); err != nil {
		return err
	}
	f.replies = bufio.NewReader(f.conn)
	if err := f.receive(new(object)); err != nil { // its greeting
		return err
	}
	return f.call("WebDriver:NewSession", object{"timeouts": object{"script": patience.Milliseconds()}}, nil)
}

func (f *firefox) stop() {
	if f.process != nil && f.process.Process != nil {
		if f.conn == nil || f.call("Marionette:Quit", object{}, nil) != nil {
			_ = f.process.Process.Kill()
		}
		_ = f.process.Wait()
	}
	_ = os.RemoveAll(f.profile)
}

func (f *firefox) receive(message any) error {
	if err := f.conn.SetReadDeadline(time.Now().Add(2 * patience)); err != nil {
		return err
	}
	var length int64
	if _, err := fmt.Fscanf(f.replies, "%d:", &length); err != nil {
		return err
	}
	text, err := io.ReadAll(io.LimitReader(f.replies, length))
	return errors.Join(err, json.Unmarshal(text, message))
}

// call sends a command, and stores the value of its result unless that is nil.
func (f *firefox) call(command string, parameters object, value any) error {
	request, err := json.Marshal([]any{0, 0, command, parameters})
	if err != nil {
		return err
	}
	if _, err := fmt.Fprintf(f.conn, "%d:%s", len(request), request); err != nil {
		return err
	}
	var failure struct{ Error, Message string }
	if err := f.receive(&[]any{nil, nil, &failure, &struct{ Value any }{value}}); err != nil {
		return err
	}
	if failure.Error != "" {
		return fmt.Errorf("%s: %s: %s", command, failure.Error, failure.Message)
	}
	return nil
}

var pageComplaint = regexp.MustCompile(`JavaScript (error|warning): file:.*`)

func (f *firefox) complaints() []string {
	log, err := os.ReadFile(filepath.Join(f.profile, "log"))
	if err != nil {
		return []string{err.Error()}
	}
	news := string(log[f.logRead:])
	f.logRead = len(log)
	return pageComplaint.FindAllString(news, -1)
}

// show makes a window no narrower than 500 pixels, which is Firefox's least.
func (f *firefox) show(address string, window image.Point) error {
	text, err := f.evaluate("outerHeight - innerHeight")
	bars, _ := strconv.Atoi(string(text))
	return errors.Join(err,
		f.call("WebDriver:SetWindowRect", object{"width": window.X, "height": window.Y + bars}, nil),
		f.call("WebDriver:Navigate", object{"url": address}, nil))
}

func (f *firefox) evaluate(expression string) ([]byte, error) {
	var value json.RawMessage
	err := f.call("WebDriver:ExecuteScript", object{"script": "return " + expression, "args": []any{}}, &value)
	return value, err
}

func (f *firefox) screenshot() (shot []byte, err error) {
	err = f.call("WebDriver:TakeScreenshot", object{"full": false}, &shot)
	return shot, err
}

// perform has some sources of input act together.
func (f *firefox) perform(sources ...object) error {
	return f.call("WebDriver:PerformActions", object{"actions": sources}, nil)
}

// pointer returns a source that goes through some places, with a button held.
func pointer(id, kind string, held button, places ...image.Point) object {
	var actions []object
	for i, at := range places {
		actions = append(actions, object{"type": "pointerMove", "x": at.X, "y": at.Y})
		if i == 0 && held != noButton {
			actions = append(actions, object{"type": "pointerDown", "button": held})
		}
	}
	if held != noButton {
		actions = append(actions, object{"type": "pointerUp", "button": held})
	}
	return object{"type": "pointer", "id": id, "parameters": object{"pointerType": kind}, "actions": actions}
}

func (f *firefox) drag(from, to image.Point, held button) error {
	return f.perform(pointer("mouse", "mouse", held, from, to))
}

func (f *firefox) scroll(at image.Point, pixels int) error {
	turn := object{"type": "scroll", "x": at.X, "y": at.Y, "deltaX": 0, "deltaY": pixels}
	return f.perform(object{"type": "wheel", "id": "wheel", "actions": []object{turn}})
}

func (f *firefox) touch(places [][]image.Point) error {
	var fingers []object
	for finger := range places[0] {
		var path []image.Point
		for _, all := range places {
			path = append(path, all[finger])
		}
		fingers = append(fingers, pointer(fmt.Sprint("finger", finger), "touch", leftButton, path...))
	}
	return f.perform(fingers...)
}

func (f *firefox) typeKeys(keys string) error {
	var actions []object
	for _, key := range keys {
		actions = append(actions,
			object{"type": "keyDown", "value": string(key)}, object{"type": "keyUp", "value": string(key)})
	}
	return f.perform(object{"type": "key", "id": "keys", "actions": actions})
}
