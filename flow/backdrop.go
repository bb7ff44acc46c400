package flow

// A Backdrop is what a picture shows besides its results: where the field is missing, as land is, why nodes have no
// value, and a slice of a scalar. A tracer makes it, and a writer draws it. To others it is only a text to keep.
// The empty one shows nothing.
type Backdrop string
