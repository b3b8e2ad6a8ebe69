package detect

import "strings"

// The ecosystems in this file install a project's tools with its packages, so each has a setup.

func (p project) node() (commands []command) {
	if !p.has("package.json") {
		return nil
	}
	runner := "npm"
	if m, ok := p.manager(
		manager{"pnpm-lock.yaml", "pnpm", "install --frozen-lockfile"},
		manager{"yarn.lock", "yarn", "install --frozen-lockfile"},
		manager{"bun.lock*", "bun", "install"},
		manager{"package-lock.json", "npm", "ci"},
	); ok {
		runner, commands = m.program, []command{m.setup()}
	}
	scripts := p.scripts("package.json")
	for _, r := range []role{lint, test, typecheck} {
		// npm init writes a test script that only fails.
		if script, _ := scripts[string(r)].(string); script != "" && !strings.Contains(script, "no test specified") {
			commands = append(commands, plainCommand(r, runner+" run "+string(r)))
		}
	}
	return commands
}

func (p project) ruby() (commands []command) {
	bundled, through := p.has("Gemfile", "gems.rb"), ""
	if bundled {
		through, commands = "bundle exec ", []command{plainCommand(setup, "bundle install")}
	}
	uses := func(gem string) bool {
		return p.mentions(`\b`+gem+`\b`, "Gemfile", "Gemfile.lock", "gems.rb", "*.gemspec")
	}
	if p.has(".rubocop.yml") && (!bundled || uses("rubocop")) {
		commands = append(commands, plainCommand(lint, through+"rubocop"))
	}
	switch {
	case p.has(".rspec"), p.has("spec") && (uses("rspec") || p.mentions(`RSpec\.`, "spec/spec_helper.rb")):
		commands = append(commands, plainCommand(test, through+"rspec"))
	case p.has("bin/rails") && p.has("test"):
		commands = append(commands, plainCommand(test, through+"rails test"))
	case p.mentions(`^[^#\n]*(TestTask\.(new|create)(\(? *[:"']test\b|\(\))?["']?\)? *(do|\{|=>|\r?$)|\btask\(? *([:"']test\b[^:]|test:))`, "Rakefile"):
		commands = append(commands, plainCommand(test, through+"rake test"))
	}
	return commands
}

func (p project) php() []command {
	if !p.has("composer.json") {
		return nil
	}
	commands := []command{plainCommand(setup, "composer install")}
	switch {
	case p.scripts("composer.json")["test"] != nil:
		commands = append(commands, plainCommand(test, "composer test"))
	case p.has("tests/Pest.php"):
		commands = append(commands, plainCommand(test, "php vendor/bin/pest"))
	case p.has("phpunit.xml", "phpunit.xml.dist", "phpunit.dist.xml"):
		commands = append(commands, plainCommand(test, "php vendor/bin/phpunit"))
	}
	if p.has("phpstan.neon", "phpstan.neon.dist", "phpstan.dist.neon") && p.mentions(`phpstan|larastan`, "composer.json") {
		commands = append(commands, plainCommand(typecheck, "php vendor/bin/phpstan analyse"))
	}
	return commands
}
