package dataflow

// A Condition is a boolean function of variables, as a reduced, ordered binary decision diagram.
// Conditions that mean the same are the same pointer.
type Condition struct {
	variable *variable
	yes, no  *Condition
	// These keep what Chance and OfJob have found, since a diagram has far more paths than nodes.
	chance float64
	ofJob  *Condition
}

// The constant conditions.
var (
	Always = new(Condition)
	Never  = new(Condition)
)

// A variable is a feature, another truth about the job, or whether a rare thing holds in any lane of a register.
type variable struct {
	order   int
	feature string
	// node is the truth, or an Any.
	node *Node

	conditions map[[2]*Condition]*Condition
	choices    map[[3]*Condition]*Condition
}

func (v *variable) rare() bool { return v.node != nil && v.node.Op == Any }

func (v *variable) branch(yes, no *Condition) *Condition {
	if yes == no {
		return yes
	}
	key := [2]*Condition{yes, no}
	if v.conditions[key] == nil {
		v.conditions[key] = &Condition{variable: v, yes: yes, no: no}
	}
	return v.conditions[key]
}

func (g *graph) newVariable(feature string, node *Node) *Condition {
	g.variables++
	v := &variable{g.variables, feature, node, map[[2]*Condition]*Condition{}, map[[3]*Condition]*Condition{}}
	return v.branch(Always, Never)
}

// given returns c for one value of a variable that none of its own precede.
func (c *Condition) given(v *variable, value bool) *Condition {
	switch {
	case c.variable != v:
		return c
	case value:
		return c.yes
	}
	return c.no
}

// choose returns the condition that is yes where c holds, and no elsewhere.
func (c *Condition) choose(yes, no *Condition) *Condition {
	if c == Always || yes == no {
		return yes
	}
	if c == Never {
		return no
	}
	key, first := [3]*Condition{c, yes, no}, c.variable
	for _, other := range key {
		if other.variable != nil && other.variable.order < first.order {
			first = other.variable
		}
	}
	if first.choices[key] == nil {
		side := func(value bool) *Condition {
			return c.given(first, value).choose(yes.given(first, value), no.given(first, value))
		}
		first.choices[key] = first.branch(side(true), side(false))
	}
	return first.choices[key]
}

// And returns the condition that both hold.
func (c *Condition) And(d *Condition) *Condition { return c.choose(d, Never) }

// Or returns the condition that either holds.
func (c *Condition) Or(d *Condition) *Condition { return c.choose(Always, d) }

// Not returns the opposite.
func (c *Condition) Not() *Condition { return c.choose(Never, Always) }

// Implies reports whether d holds wherever c does.
func (c *Condition) Implies(d *Condition) bool { return c.choose(d, Always) == Always }

// variableChance is how often each variable is taken to hold.
const variableChance = 0.2

// Chance returns how often c holds.
func (c *Condition) Chance() float64 {
	switch c {
	case Always:
		return 1
	case Never:
		return 0
	}
	if each := float64(variableChance); c.chance == 0 {
		c.chance = each*c.yes.Chance() + (1-each)*c.no.Chance()
	}
	return c.chance
}

// rejoin returns c with other sides. Without its variable, that is the strongest condition which either implies.
func (c *Condition) rejoin(withVariable bool, yes, no *Condition) *Condition {
	if !withVariable {
		return yes.Or(no)
	}
	return c.variable.branch(yes, no)
}

// OfJob returns what c says about the job, whatever its lines do.
func (c *Condition) OfJob() *Condition {
	if c.variable == nil {
		return c
	}
	if c.ofJob == nil {
		c.ofJob = c.rejoin(!c.variable.rare(), c.yes.OfJob(), c.no.OfJob())
	}
	return c.ofJob
}

// OfFeatures returns what c says about the job's features.
func (c *Condition) OfFeatures() *Condition {
	if c.variable == nil {
		return c
	}
	return c.rejoin(c.variable.feature != "", c.yes.OfFeatures(), c.no.OfFeatures())
}

// Spell writes a condition on the job as Go and C do, given the way to test a feature.
func (c *Condition) Spell(uses func(feature string) string) string {
	if c.variable == nil {
		return map[*Condition]string{Always: "true", Never: "false"}[c]
	}
	var test string
	if c.variable.node != nil {
		test = c.variable.node.Go()
	} else {
		test = uses(c.variable.feature)
	}
	side := func(test string, rest *Condition) string {
		if rest == Always {
			return test
		}
		return test + " && " + rest.Spell(uses)
	}
	// C compilers warn of an && within an ||.
	alternative := func(rest *Condition) string {
		if rest.yes.variable == nil && rest.no.variable == nil {
			return rest.Spell(uses)
		}
		return "(" + rest.Spell(uses) + ")"
	}
	switch {
	case c.no == Never:
		return side(test, c.yes)
	case c.yes == Never:
		return side("!"+test, c.no)
	case c.yes == Always:
		return "(" + test + " || " + alternative(c.no) + ")"
	case c.no == Always:
		return "(!" + test + " || " + alternative(c.yes) + ")"
	}
	return "((" + side(test, c.yes) + ") || (" + side("!"+test, c.no) + "))"
}

// Split returns the first test of a condition that is no constant, as Go, and what is left if it holds and if not.
func (c *Condition) Split() (test string, yes, no *Condition) {
	return c.variable.branch(Always, Never).Go(), c.yes, c.no
}

// Go writes a condition on the job as an expression of another package.
func (c *Condition) Go() string {
	return c.Spell(func(feature string) string { return "job.Uses(step." + feature + ")" })
}
