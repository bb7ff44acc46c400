// Package linemap makes a flow.Map. It traces nothing: a [Plan] says which attributes the ends of lines need,
// and a [Builder] turns those into the map's values.
package linemap
