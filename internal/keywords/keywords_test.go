package keywords

import "testing"

func TestRewrite(t *testing.T) {
	for message, want := range map[string]string{
		"-max-time 4x: give a number":                     `max_time="4x": give a number`,
		"-step -1: give a size":                           "step=-1: give a size",
		"-tol, -min-step and -max-step need -method rk45": `tol=, min_step= and max_step= need method="rk45"`,
		"-periodic y closes it":                           `periodic="y" closes it`,
		"-steps sets another":                             "steps= sets another",
		"there is no array (-field); it is -x or -y":      "there is no array (field=); it is -x or -y",
		"choose with -field a or -field u,v":              `choose with field="a" or field="u,v"`,
		"use -mask speed:0.1.":                            `use mask="speed:0.1".`,
		"try -last -every 2, or -periodic":                "try last=True every=2, or periodic=",
		"run-steps.raw has a no-slip wall":                "run-steps.raw has a no-slip wall",
	} {
		if got := Rewrite(message); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
