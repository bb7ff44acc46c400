package reader

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/flowtrace/flowtrace/reader/internal/units"
)

// A timeline is the times of a variable's snapshots: seconds on clock if that has a unit, and else bare numbers.
type timeline struct {
	times []float64
	clock units.Clock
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

// clock returns the step's clock. The user's unit serves where the file has none.
func (s step) clock(timeUnit string) units.Clock {
	if clock := units.ParseClock(s.array.Times.Unit, s.array.Times.Calendar); clock.Seconds > 0 {
		return clock
	}
	return units.ParseClock(timeUnit, s.array.Times.Calendar)
}

// storedTimes returns the times that the files give, on the clock of base. They are nil unless every step has one.
func storedTimes(v *variable, base units.Clock, timeUnit string) ([]float64, error) {
	times := make([]float64, len(v.steps))
	var clock units.Clock
	var shift float64
	for i, s := range v.steps {
		stored, ok := s.time()
		if !ok {
			return nil, nil
		}
		if s.snapshot == 0 {
			clock, shift = s.clock(timeUnit), 0
			if (clock.Seconds > 0) != (base.Seconds > 0) || (clock.Epoch != "") != (base.Epoch != "") ||
				clock.Epoch != base.Epoch && !alike(clock, base) {
				return nil, fmt.Errorf("%s: its times, in %q, cannot be put on one scale with those of the first file",
					s.file.Path, s.array.Times.Unit)
			}
			if clock.Epoch != base.Epoch {
				shift, _ = base.Since(clock.Epoch) // it parsed before, in a like calendar
			}
		}
		if times[i] = stored; clock.Seconds > 0 {
			times[i] = shift + float64(stored*clock.Seconds)
		}
	}
	return times, nil
}

func alike(a, b units.Clock) bool {
	civil := []string{"standard", "proleptic_gregorian"}
	return a.Calendar == b.Calendar || slices.Contains(civil, a.Calendar) && slices.Contains(civil, b.Calendar)
}

func newTimeline(vectors choice, opts Options, info *Info) (timeline, error) {
	lead := vectors.lead()
	line := timeline{clock: lead.steps[0].clock(opts.TimeUnit)}
	var err error
	if line.times, err = storedTimes(lead, line.clock, opts.TimeUnit); err != nil {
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
		return evenTimeline(len(lead.steps), opts), nil
	}
	for i, time := range line.times[1:] {
		if !(time > line.times[i]) {
			return line, fmt.Errorf("%s: the time %g of snapshot %d does not come after %g (%s); "+
				"give the files in the order of their times",
				lead.steps[i+1].file.Path, time, i+1, line.times[i], lead.steps[i].file.Path)
		}
	}
	if opts.DT != "" {
		info.warnf("-dt is ignored: the files have times of their own")
	}
	if own := lead.steps[0].clock(""); own.Seconds > 0 && opts.TimeUnit != "" {
		info.warnf("-time-unit is ignored: the file's times are in %q", lead.Times.Unit)
	}
	return line, nil
}

// fits reports whether v has nothing against being given at these times.
func (t timeline) fits(v *variable, timeUnit string) bool {
	times, err := storedTimes(v, t.clock, timeUnit)
	if t.times == nil || times == nil {
		return t.times == nil || err == nil
	}
	slack := 1e-6 * math.Abs(t.times[len(t.times)-1]-t.times[0])
	return slices.EqualFunc(t.times, times, func(a, b float64) bool { return math.Abs(a-b) <= slack })
}

// evenTimeline puts snapshots that have no times at 0, dt, 2dt and so on.
func evenTimeline(count int, opts Options) timeline {
	line := timeline{clock: units.ParseClock(opts.TimeUnit, "")}
	dt, seconds, given := units.ParseDuration(opts.DT)
	if !given {
		dt = 1
	}
	if seconds > 0 {
		line.clock.Seconds = seconds
	}
	if line.clock.Seconds > 0 {
		dt *= line.clock.Seconds
	}
	if count > 1 {
		line.times = make([]float64, count)
		for i := range line.times {
			line.times[i] = float64(i) * dt
		}
	}
	return line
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

// ParseTime reads an instant: a number on the scale of the volume's times or, where those have a unit,
// a time since their epoch such as "6h" or "4d", or an ISO date such as "1996-01-05T06:00".
func (v *Volume) ParseTime(text string) (float64, error) {
	if !v.opened() {
		return 0, errNotOpened
	}
	number, seconds, ok := units.ParseDuration(text)
	switch isDate := units.IsDate(text); {
	case !ok && !isDate:
		return 0, fmt.Errorf("%q is not a number, a time such as 6h, or a date such as 2024-03-01T06:00", text)
	case isDate && v.clock.Epoch == "":
		return 0, fmt.Errorf(`%q is a date, but the volume's times have none; `+
			`-time-unit "hours since DATE" supplies one where they have no unit`, text)
	case isDate:
		return v.clock.Since(text)
	case seconds == 0:
		return number, nil
	case v.clock.Seconds == 0:
		return 0, fmt.Errorf("%q has a unit, but the volume's times have none; -time-unit supplies one", text)
	}
	return number * seconds, nil
}

// ParseDuration reads a span of time, and returns it in the volume's unit of time. It is a plain number or,
// where the times or the velocities have a unit, also such as "90min", "6h" or "4d".
func (v *Volume) ParseDuration(text string) (float64, error) {
	if !v.opened() {
		return 0, errNotOpened
	}
	number, seconds, ok := units.ParseDuration(text)
	switch {
	case !ok:
		return 0, fmt.Errorf("%q is not a number, or a time such as 6h", text)
	case seconds == 0:
		return number, nil
	case v.secondsPerUnit == 0:
		return 0, fmt.Errorf("%q has a unit, but the volume has no unit of time; -time-unit supplies one", text)
	}
	return number * seconds / v.secondsPerUnit, nil
}
