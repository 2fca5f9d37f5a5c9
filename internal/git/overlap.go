package git

// Go starts f and returns a function that waits for its result. Starting git
// costs more than most of what we ask of it, so independent calls overlap.
func Go[T any](f func() (T, error)) func() (T, error) {
	var value T
	var err error
	done := make(chan struct{})
	go func() {
		defer close(done)
		value, err = f()
	}()
	return func() (T, error) {
		<-done
		return value, err
	}
}
