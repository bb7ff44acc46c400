//go:build cuda

package cuda

import (
	"runtime"
	"testing"

	"gorgonia.org/cu"
)

func TestTheThreadKeepsItsOwnContext(t *testing.T) {
	opened, err := Open(0)
	if err != nil {
		t.Skip(err)
	}
	defer opened.Close()
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	own, err := cu.Device(0).MakeContext(cu.SchedAuto)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = own.Destroy() }()
	for _, want := range []cu.CUContext{own, {}} {
		if err := cu.SetCurrentContext(want); err != nil {
			t.Fatal(err)
		}
		var during cu.CUContext
		err := opened.Do(func() (err error) {
			during, err = cu.CurrentContext()
			return err
		})
		if after, _ := cu.CurrentContext(); err != nil || during != opened.(*device).context || after != want {
			t.Errorf("the context was %v, then %v, then %v, with the error %v", want, during, after, err)
		}
	}
}
