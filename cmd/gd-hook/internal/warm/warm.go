// Package warm has the system map the hook's heap on a second core while the first initialises the other packages.
// A process this short spends a fifth of its time on first touches of memory, one page at a time.
//
// It must import nothing but syscall: that is what makes Go initialise it early. Outside Linux it does nothing.
package warm
