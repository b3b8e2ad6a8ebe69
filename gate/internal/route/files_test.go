package route

import (
	"strings"
	"testing"

	"github.com/gated-downshift/gd/gate/internal/doc"
)

func TestEachEcosystemNamesItsTests(t *testing.T) {
	for name, c := range map[string]struct{ tests, others string }{
		"Go": {"a_test.go x/testdata/a.go test/e2e/run.go", "spec/spec.go pod_spec.go test_mode.go LoadTest.go latest.go"},
		"Python": {
			"test_a.py a_test.py conftest.py shop/tests.py tests/helpers.py",
			"contest/a.py shop/spec/parser.py tensor_spec.py numpy/testing/utils.py",
		},
		"JavaScript": {
			"fee.cy.ts src/Fee.cy.tsx src/a.spec.tsx a.test.mjs src/__tests__/a.js cypress/support/commands.ts spec/helpers/a.js test.js " +
				"app.e2e-spec.ts index.test-d.ts src/setupTests.ts src/main/menu.test.ts src/spec/parser.spec.ts web/spec/a.js " +
				"src/a.test.ts.snap a.spec.ts-snapshots/home.png",
			"src/spec/parser.ts lib/spec/index.js src/ABTest.tsx src/latest.ts packages/playwright/src/page.ts src/features/cart.ts policy.ts",
		},
		"Ruby": {
			"spec/models/a_spec.rb spec/lib/helper.rb engines/pay/spec/support/a.rb test/test_a.rb features/step_definitions/a.rb a.feature",
			"lib/spec/runner.rb app/features/flag.rb app/models/contest.rb",
		},
		"JVM": {
			"src/test/java/A.java app/src/androidTest/kotlin/A.kt src/commonTest/kotlin/A.kt src/testFixtures/java/A.java src/it/scala/A.scala " +
				"src/integration-test/java/A.java src/test/resources/a.sql CartTest.kt CartIT.java CartSpec.scala tests/shop/src/main/java/A.java",
			"src/main/java/org/shop/test/A.java src/main/java/ABTest.java src/commonMain/kotlin/spec/A.kt src/latest/java/A.java TypeSpec.kt AUDIT.java",
		},
		".NET":   {"Shop.Tests/Builder.cs src/Shop.UnitTests/A.cs src/Shop.Tests/a.sql CartTests.fs", "src/Shop/Spec/A.cs src/Shop.Contests/A.cs"},
		"PHP":    {"tests/A.php src/CartTest.php spec/CartSpec.php a.phpt", "src/Spec/Parser.php src/OpenApiSpec.php"},
		"Rust":   {"tests/a.rs src/cart/tests.rs src/cart_tests.rs", "src/spec/mod.rs src/target_spec.rs"},
		"C":      {"test_a.c a-test.cc a_unittest.cc unittests/A.cpp", "src/spec/a.c attest.h"},
		"Swift":  {"Tests/ShopTests/A.swift ShopUITests/Launch.swift CartTests.m", "Sources/Shop/Spec/A.swift"},
		"Elixir": {"test/support/a.ex lib/a_test.exs a_SUITE.erl", "lib/shop/child_spec.ex"},
		"Dart":   {"test/a_test.dart integration_test/robot.dart", "lib/spec/a.dart"},
		"others": {"a.bats t/a.t test-a.R main.tftest.hcl test_a.sh spec/a_spec.lua", "bin/run db/001.sql src/spec/grammar.pegjs"},
	} {
		for want, paths := range map[bool]string{true: c.tests, false: c.others} {
			for path := range strings.FieldsSeq(paths) {
				if (Files{}).IsTest(path) != want {
					t.Errorf("%s: %s is a test: want %v", name, path, want)
				}
			}
		}
	}
}

func TestIsProduction(t *testing.T) {
	for want, paths := range map[bool][]string{
		true:  {"cart/cart.go", "src/docs/render.go", "db/001.sql", "src/config.py", "web/app.css", "bin/run"},
		false: {"a_test.go", "README.md", "docs/a.svg", "LICENSE", "package.json", ".eslintrc", "vite.config.ts", "Makefile", "go.sum"},
	} {
		for _, path := range paths {
			if (Files{}).IsProduction(path) != want {
				t.Errorf("%s: want %v", path, want)
			}
		}
	}
}

func TestThePlanAndThenTheSettingOverruleAName(t *testing.T) {
	files := Files{
		Plan: doc.Plan{Criteria: []doc.Criterion{
			{FailingTest: &doc.FailingTest{Files: []string{"check.sh", "src/fixtures/probe.ts"}}},
			{FailingTest: &doc.FailingTest{Files: []string{"src/lib.rs"}, Inline: true}},
		}},
		Tests: []string{"qa", "!qa/server.ts", "!src/fixtures", "src/fixtures/*.test.ts"},
	}
	for path, want := range map[string]bool{
		"check.sh": true, "src/fixtures/probe.ts": true, "src/lib.rs": false, "qa/run.ts": true, "qa/server.ts": false,
		"src/fixtures/match.ts": false, "src/fixtures/match.test.ts": true, "a_test.go": true, "a.go": false,
	} {
		if files.IsTest(path) != want {
			t.Errorf("%s is a test: want %v", path, want)
		}
	}
}

func TestTheSizeFloorFollowsThePlanAndTheSetting(t *testing.T) {
	named := plan(doc.Trivial, 2, "check.sh")
	named.Criteria[0].FailingTest = &doc.FailingTest{Files: []string{"check.sh"}}
	for name, c := range map[string]struct {
		plan  doc.Plan
		tests []string
		want  doc.Tier
	}{
		"by name":           {plan(doc.Trivial, 2, "check.sh"), nil, doc.Medium},
		"the plan's test":   {named, nil, doc.Trivial},
		"a test by setting": {plan(doc.Trivial, 2, "check.sh"), []string{"*.sh"}, doc.Trivial},
		"code by setting":   {plan(doc.Trivial, 2, "e2e/crypt.go"), []string{"!e2e"}, doc.Medium},
	} {
		if got := For(c.plan, doc.DefaultRouting(), doc.Settings{Tests: c.tests}).Tier; got != c.want {
			t.Errorf("%s: %s, want %s", name, got, c.want)
		}
	}
}
