package evidence

import "testing"

func TestARunThatFoundNoTestsIsToldFromOneThatFoundSome(t *testing.T) {
	for output, want := range map[string]bool{
		"testing: warning: no tests to run\nPASS\nok  \tshop/cart\t0.002s [no tests to run]\n": true,
		"?   \tshop/cart\t[no test files]\n":                                                   true,
		"ok  \tshop/cart\t0.002s\tcoverage: 0.0% of statements [no tests to run]\n":            true,
		"=========== no tests ran in 0.01s ===========\n":                                      true,
		"Ran 0 tests in 0.000s\n\nOK\n":                                                        true,
		"No test files found, exiting with code 0\n":                                           true,
		"No tests found, exiting with code 0\n":                                                true,
		"\n  0 passing (1ms)\n":                                                                true,
		"# tests 0\r\n# pass 0\r\n":                                                            true,
		"running 0 tests\n\ntest result: ok. 0 passed; 0 failed; 3 filtered out\n":             true,

		"?   \tshop\t[no test files]\nok  \tshop/cart\t0.002s\n":                          false,
		"ok  \tshop/tax\t(cached) [no tests to run]\nok  \tshop/cart\t(cached)\n":         false,
		"running 2 tests\ntest result: ok. 2 passed\n\nDoc-tests shop\nrunning 0 tests\n": false,
		"  10 passing (4ms)\n": false,
		"Ran 10 tests in 0.1s": false,
		"":                     false,
	} {
		if got := ranNoTests(output); got != want {
			t.Errorf("ranNoTests(%q) = %v", output, got)
		}
	}
}
