package reader

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/flowtrace/flowtrace/internal/system/units"
)

const secondsPerDay = 24 * 60 * 60

// A timeline is the times of a variable's snapshots, since the epoch of clock.
type timeline struct {
	times []float64
	clock units.Clock
	// seconds is the unit of times: 1 if they have become seconds, and 0 if they have no unit.
	// Months and years may stay as they are stored.
	seconds float64
}

// time returns the step's time as stored, if it has one.
func (s step) time() (float64, bool) {
	switch values := s.array.Times.Values; {
	case s.file.Timed && s.array.Times.Len() == 1:
		return s.file.Time, true
	case len(values) > 1, len(values) == 1 && math.Abs(values[0]) < 1e30: // a lone time may be a fill value
		return values[s.snapshot], true
	}
	return 0, false
}

// clock returns the step's clock. The user's serves for what the file leaves open.
func (s step) clock(timeUnit string) units.Clock {
	return units.ParseClock(s.array.Times.Unit, s.array.Times.Calendar).Or(units.ParseClock(timeUnit, ""))
}

// timelineOf returns a timeline in seconds, if clock has a unit, that has no times yet.
func timelineOf(clock units.Clock) timeline {
	if clock.Seconds() == 0 {
		return timeline{clock: clock}
	}
	return timeline{clock: clock, seconds: 1}
}

// conversion returns what makes times on another clock into times on the line: shift + scale×time.
func (t timeline) conversion(clock units.Clock) (shift, scale float64, err error) {
	shift, err = t.clock.Until(clock)
	switch seconds := clock.Seconds(); {
	case t.seconds > 0 && seconds > 0:
		return shift / t.seconds, seconds / t.seconds, err
	case t.seconds > 0 || seconds > 0 || shift != 0 || !units.Same(clock.Unit, t.clock.Unit):
		err = cmp.Or(err, errors.New("a unit is missing or not understood; -time-unit supplies one"))
	}
	return 0, 1, err
}

// stored returns the times that the files give, on the line's scale. They are nil unless every step has one.
func (t timeline) stored(steps []step, timeUnit string) (times []float64, err error) {
	var shift, scale float64
	for i, s := range steps {
		time, ok := s.time()
		if !ok {
			return nil, nil
		}
		if i == 0 || s.array != steps[i-1].array {
			if shift, scale, err = t.conversion(s.clock(timeUnit)); err != nil {
				return nil, fmt.Errorf("%s: its times, in %q, cannot be put on one scale with those of "+
					"the first file: %w",
					s.file.Path, s.array.Times.Unit, err)
			}
		}
		times = append(times, shift+float64(time*scale))
	}
	return times, nil
}

// staysAsStored reports whether times are in months or longer units, and the vectors are in no other unit of time.
func staysAsStored(clock units.Clock, vectors choice) bool {
	_, per := units.Read(vectors.model().Unit, clock.Calendar).Rate()
	return clock.Seconds() >= 30*secondsPerDay && (per.Seconds() == 0 || per.Seconds() == clock.Seconds())
}

// newTimeline returns the times of the vectors. On a lon/lat grid those are per second, whatever their unit.
func newTimeline(vectors choice, lonLat bool, opts Options, info *Info) (line timeline, err error) {
	lead := vectors.lead()
	line = timelineOf(lead.steps[0].clock(opts.TimeUnit))
	if !lonLat && opts.TimeUnit == "" && staysAsStored(line.clock, vectors) {
		line.seconds = line.clock.Seconds()
	}
	if line.times, err = line.stored(lead.steps, opts.TimeUnit); err != nil {
		return line, err
	}
	for _, v := range vectors.stored()[1:] {
		if !line.fits(v, opts.TimeUnit) {
			return line, fmt.Errorf("%s: %s and %s are not given at the same times", v.path(), v.label(), lead.label())
		}
	}
	if len(line.times) > 1 && slices.Min(line.times) == slices.Max(line.times) {
		info.warnf("all snapshots have the time %g, which is ignored; -dt sets the time between them", line.times[0])
		line.times = nil
	} else if line.times == nil && slices.ContainsFunc(lead.steps, func(s step) bool { _, ok := s.time(); return ok }) {
		info.warnf("only some snapshots have a time, so all times are ignored; -dt sets the time between them")
	}
	if line.times == nil {
		warnOfOrder(lead.steps, info)
		return evenTimeline(len(lead.steps), opts, info), nil
	}
	for i, time := range line.times[1:] {
		if !(time > line.times[i]) {
			return line, fmt.Errorf("%s: the time %g of snapshot %d does not come after %g (%s); "+
				"give the files in the order of their times",
				lead.steps[i+1].file.Path, time, i+1, line.times[i], lead.steps[i].file.Path)
		}
	}
	line.explain(lead, opts, info)
	return line, nil
}

// explain says what was made of a file's own times, and of the options that they leave no room for.
func (t timeline) explain(lead *variable, opts Options, info *Info) {
	if opts.DT != "" {
		info.warnf("-dt is ignored: the files have times of their own")
	}
	if opts.TimeUnit != "" && !t.clock.Agrees(units.ParseClock(opts.TimeUnit, "")) {
		info.warnf("-time-unit is ignored where it contradicts %s, whose times are in %q", lead.path(), lead.Times.Unit)
	}
	if t.clock.Epoch != "" && !t.clock.Dated() {
		info.notef("the epoch %q is not understood in the file's calendar, so times cannot be given as dates",
			t.clock.Epoch)
	}
	switch days := t.clock.Seconds() / secondsPerDay; {
	case t.seconds != 1 && t.clock.Unit != "":
		info.notef("the times stay as they are stored, in %q", lead.Times.Unit)
	case !t.clock.Uneven():
	case t.clock.CountsMonths() && len(t.times) > 1 && opts.TimeUnit == "":
		info.warnf("%s: its times are in %q, and months differ in length: the unit is taken as %.6g days, so dates "+
			"may be off by some days; -time-unit months accepts that, and -time-unit 30d sets another length",
			lead.path(), lead.Times.Unit, days)
	default:
		info.notef("the unit of time, %q, is taken at its mean length of %.8g days", t.clock.Unit, days)
	}
}

// fits reports whether v has nothing against being given at these times.
func (t timeline) fits(v *variable, timeUnit string) bool {
	times, err := t.stored(v.steps, timeUnit)
	if t.times == nil || times == nil {
		return t.times == nil || err == nil
	}
	slack := 1e-6 * math.Abs(t.times[len(t.times)-1]-t.times[0])
	return slices.EqualFunc(t.times, times, func(a, b float64) bool { return math.Abs(a-b) <= slack })
}

// evenTimeline puts snapshots that have no times at 0, dt, 2dt and so on.
func evenTimeline(count int, opts Options, info *Info) timeline {
	line := timelineOf(units.ParseClock(opts.TimeUnit, ""))
	dt, seconds, given := line.clock.ParseDuration(opts.DT)
	if !given {
		dt = 1
	}
	if seconds = cmp.Or(seconds, line.clock.Seconds()); seconds > 0 {
		dt, line.seconds = dt*seconds, 1
	}
	if count > 1 {
		line.times = make([]float64, count)
		for i := range line.times {
			line.times[i] = float64(i) * dt
		}
	} else if given {
		info.warnf("-dt is the time between snapshots, and there is only one; -step sets the size of a line's steps")
	}
	return line
}

// joinFiles keeps one of the two snapshots where a file starts at the time at which the one before it ends.
func (v *variable) joinFiles(timeUnit string, info *Info) {
	if v.steps[0].array == v.steps[len(v.steps)-1].array {
		return
	}
	times, _ := timelineOf(v.steps[0].clock(timeUnit)).stored(v.steps, timeUnit) // an error comes if v is used
	steps, repeated := v.steps, map[step]bool{}
	for i := 1; i < len(times); i++ {
		// The snapshot goes from a file that has others, whose interval tells what is only rounding.
		dropped, interval := i, 0.0
		switch {
		case steps[i].array == steps[i-1].array:
		case i+1 < len(steps) && steps[i+1].array == steps[i].array:
			interval = times[i+1] - times[i]
		case i > 1 && steps[i-2].array == steps[i-1].array:
			dropped, interval = i-1, times[i-1]-times[i-2]
		}
		if math.Abs(times[i]-times[i-1]) < interval/1000 {
			repeated[steps[dropped]] = true
		}
	}
	if len(repeated) > 0 {
		v.steps = slices.DeleteFunc(steps, func(s step) bool { return repeated[s] })
		info.notef("where a file starts at the time at which the one before it ends, that snapshot counts once")
	}
}

// warnOfOrder notices a shell's order, in which 10.vec comes before 2.vec.
func warnOfOrder(steps []step, info *Info) {
	var paths []string
	var numbers []float64
	for _, s := range steps {
		if match := lastNumber.FindStringSubmatch(stem(s.file.Path)); match != nil && s.snapshot == 0 {
			number, _ := strconv.ParseFloat(match[1], 64)
			paths, numbers = append(paths, s.file.Path), append(numbers, number)
		}
	}
	for i := 1; i < len(numbers) && slices.IsSorted(paths); i++ {
		if numbers[i] < numbers[i-1] {
			info.warnf("%s comes before %s: the files are time steps in the order given, not in that of their numbers",
				paths[i-1], paths[i])
			return
		}
	}
}
