package reader

// FormatOf names the format that a file would be opened as.
func FormatOf(path string) string {
	format, _ := detect(path, Options{}.hints())
	return format.Name
}
