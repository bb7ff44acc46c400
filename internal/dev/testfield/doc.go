// Package testfield makes fields from formulas, for tests that compare with closed forms.
package testfield
