// Package picture draws lines, sections, maps and scalars as PNG images, with no display or graphics library.
//
// What lies in the scene is drawn in bands of rows. A band holds several samples for each pixel, each
// with the depth, tone and lighting of the nearest thing there; lines are lit as round tubes, crossings are
// plain dots, and the values of nodes lie on sheets. Averaging the samples gives a layer with smooth edges,
// which is darkened where nearer lines crowd round a pixel, and is laid between the box's back and its front.
// Bands do not depend on each other, so the bytes are the same for any number of threads.
//
// Lines that are seen flat are not lit. A survey tells whether they merge; if so, streamlines are spaced evenly,
// and lines that cross are thinned to a fair sample. Both go by rank, so they too depend only on the lines.
package picture
