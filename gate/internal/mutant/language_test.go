package mutant_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/gated-downshift/gd/gate/internal/mutant"
)

// Each sample has code to mutate, beside comments, imports, types, logging, messages and hints to leave alone.
var samples = []struct{ path, text, want string }{
	{"a.go", `
package a

import "log"

type buffer [32]byte

// Fee is 1 + 2.
func (c *Cart) Fee(total int) (fee, tax int, err error) {
	log.Printf("a == b", total+1)
	seen := make([]int, 0, 16)
	if err := c.check(seen); err != nil {
		return 0, 0, fmt.Errorf("%d > 2", total-1)
	}
	if total == 5000 {
		c.free = true
	}
	return c.rate(), c.tax, nil
}`, `
		crash: panic("crash"); log.Printf("a == b", total+1)
		boundary: if total >= 5000 {
		boundary: if total <= 5000 {
		condition: if false && (total == 5000) {
		boolean: c.free = false
		return: if false { return c.rate(), c.tax, nil }; return *new(int), *new(int), *new(error)`},
	{"a.py", `
from typing import Literal

def fee(total: int, mode: Literal[1] = None, cut=False) -> Literal[2]:
    """Is 1 + 2."""
    logger.info("a == b", total + 1)
    if total < LIMIT:
        raise ValueError(f"{total - 1} > 2")
    rate = lookup(total)
    cart.add(rate)  # 1 + 2
    return rate

def name(x): return str(x)`, `
		crash: raise RuntimeError("crash")
		boolean: def fee(total: int, mode: Literal[1] = None, cut=True) -> Literal[2]:
		boundary: if total <= LIMIT:
		condition: if False and (total < LIMIT):
		delete: pass # 1 + 2
		return: return None
		crash: def name(x): raise RuntimeError("crash"); return str(x)
		return: def name(x): return None`},
	{"a.jsx", `
import { a } from "./a";
export const twice = (n) => f(n);
export function Fee({ total }) {
  console.log(total + 1);
  save(total, /a < b/);
  return (
    <p className="a">
      Don't pay 5 + 2 <b>{total > limit}</b> at http://a <br />
    </p>
  );
}`, `
		crash: export const twice = (n) => (JSON.parse("crash") || (f(n)));
		return: export const twice = (n) => undefined;
		crash: JSON.parse("crash"); console.log(total + 1);
		delete: {}
		return: return undefined;
		boundary: Don't pay 5 + 2 <b>{total >= limit}</b> at http://a <br />`},
	{"a.ts", `
export type Size = 1 | 2;
interface Options { strict: true; run(): void }
export class Cart<T> {
  private items: Array<T> = [];
  async fee(total: number, size: 1 | 2): Promise<number> {
    if (total === 5000) throw new RangeError("a" + 1);
    this.items.pop()
    return total * rate;
  }
}`, `
		crash: JSON.parse("crash"); if (total === 5000) throw new RangeError("a" + 1);
		boundary: if (total >= 5000) throw new RangeError("a" + 1);
		boundary: if (total <= 5000) throw new RangeError("a" + 1);
		condition: if (Boolean(0) && (total === 5000)) throw new RangeError("a" + 1);
		delete: {}
		return: return undefined as never;
		operator: return total / rate;`},
	{"a.rs", `
use std::fmt;
/// Is 1 + 2.
#[inline(always)]
pub fn fee<T: Copy + Eq>(total: u32, seen: &mut Vec<[u8; 4]>) -> u32 {
    let all = Vec::with_capacity(16);
    debug!("{}", total + 1);
    if total >= 5000 {
        seen.clear();
    }
    rate(total)
}`, `
		crash: if true { panic!("crash"); } let all = Vec::with_capacity(16);
		boundary: if total > 5000 {
		condition: if false && (total >= 5000) {
		delete: if false { seen.clear(); }
		return: 0`},
	{"A.java", `
import java.util.*;
class A extends B {
    A() {
        super();
        ready = true;
    }
    @SuppressWarnings("a")
    public int fee(List<Integer> all) throws IOException {
        List<Integer> seen = new ArrayList<>(16);
        LOGGER.info("a" + 1);
        if (all.size() == FREE_FROM) {
            throw new IllegalStateException("a" + 2);
        }
        return rate(seen);
    }
}`, `
		crash: Integer.parseInt("crash"); ready = true;
		boolean: ready = false;
		crash: Integer.parseInt("crash"); List<Integer> seen = new ArrayList<>(16);
		boundary: if (all.size() >= FREE_FROM) {
		boundary: if (all.size() <= FREE_FROM) {
		condition: if (false && (all.size() == FREE_FROM)) {
		return: return 0;`},
	{"a.kt", `
import a.b.*
fun name(x: Int): String = show(x)
class Cart(val items: List<Int>) {
    fun fee(total: Int): Int {
        println(total + 1)
        if (total > limit) {
            items.clear()
        }
        return rate(total)
    }
}`, `
		crash: fun name(x: Int): String = run { "crash".toInt(); show(x) }
		return: fun name(x: Int): String = ""
		crash: "crash".toInt(); println(total + 1)
		boundary: if (total >= limit) {
		condition: if (false && (total > limit)) {
		delete: Unit
		return: return 0`},
	{"A.cs", `
using System;
namespace Shop;
public class Cart
{
    public string Name(int x) => Show(x);
    public decimal Fee(int total)
    {
        _logger.LogInformation("a", total + 1);
        if (total <= limit)
        {
            count++;
        }
        return 4.5m;
    }
}`, `
		crash: public string Name(int x) => throw new System.Exception();
		return: public string Name(int x) => default;
		crash: int.Parse("crash"); _logger.LogInformation("a", total + 1);
		boundary: if (total < limit)
		condition: if (false && (total <= limit))
		delete: {}
		number: return 5.5m;`},
	{"a.rb", `
require "set"
class Cart < Base
  def fee(total)
    logger.info "a #{total + 1}"
    raise ArgumentError, "a" * 2 if total > limit
    if total == 5000
      @items.clear
    end
    rate(total)
  end
end`, `
		crash: raise("crash")
		boundary: raise ArgumentError, "a" * 2 if total >= limit
		boundary: if total >= 5000
		boundary: if total <= 5000
		condition: if false && (total == 5000)
		delete: nil
		return: nil`},
	{"a.php", `
<?php
use Shop\Base;
class Cart {
    /** Is 1 + 2. */
    public function fee(int $total): int {
        $this->logger->info("a", $total + 1);
        if ($total === 5000) {
            $this->items->clear();
        }
        return $this->rate($total);
    }
}`, `
		crash: throw new \Error("crash"); $this->logger->info("a", $total + 1);
		boundary: if ($total >= 5000) {
		boundary: if ($total <= 5000) {
		condition: if (false && ($total === 5000)) {
		delete: {}
		return: return 0;`},
	{"a.c", `
#include <stdio.h>
#define LIMIT 5000
static int fee(struct cart *c, int total)
{
    char * name, buffer[64];
    fprintf(stderr, "%d", total + 1);
    if (total == LIMIT)
    {
        c->fee = rate;
    }
    return c->fee;
}`, `
		number: #define LIMIT 5001
		crash: *(volatile int *)0 = 0; char * name, buffer[64];
		boundary: if (total >= LIMIT)
		boundary: if (total <= LIMIT)
		condition: if (0 && (total == LIMIT))
		delete: if (0) { c->fee = rate; }
		return: return 0;`},
	{"a.cpp", `
#include <vector>
namespace shop {
std::string Cart::name(std::vector<int>&& all) const {
    all.reserve(16);
    std::cerr << count + 1;
    if (ready && open) {
        all.clear();
    }
    return show(all);
}
}`, `
		crash: *(volatile int *)0 = 0; all.reserve(16);
		operator: if (ready || open) {
		condition: if (0 && (ready && open)) {
		delete: if (0) { all.clear(); }
		return: return {};`},
}

func TestEachLanguage(t *testing.T) {
	for _, sample := range samples {
		t.Run(sample.path, func(t *testing.T) { wantMutants(t, added(sample.path, sample.text), sample.want) })
	}
}

func TestEveryOtherByteIsKept(t *testing.T) {
	saved := func(text []byte) []byte {
		return bytes.ReplaceAll(append([]byte("\ufeff"), text...), []byte("\n"), []byte("\r\n"))
	}
	for _, sample := range samples {
		clean := added(sample.path, strings.Replace(sample.text, `"a`, "\"\xe9é", 1))
		dirty := clean
		dirty.New = saved(clean.New)
		want, got := mutant.Choose([]mutant.File{clean}, 0).Mutants, mutant.Choose([]mutant.File{dirty}, 0).Mutants
		if len(got) != len(want) || len(got) == 0 {
			t.Fatalf("%s: %d mutants, want %d", sample.path, len(got), len(want))
		}
		for i, m := range got {
			if !bytes.Equal(m.Content, saved(want[i].Content)) || m.Line != want[i].Line {
				t.Errorf("%s: line %d of %q", sample.path, m.Line, m.Content)
			}
		}
	}
}

// FuzzChoose holds that no text makes it panic, and that no mutant is the file itself.
func FuzzChoose(f *testing.F) {
	for n, sample := range samples {
		f.Add(uint8(n), sample.text, uint8(3), uint8(2))
	}
	f.Fuzz(func(t *testing.T, language uint8, text string, from, every uint8) {
		var patch strings.Builder
		for n, line := range strings.Split(text, "\n") {
			patch.WriteString(string(" +- "[(n+int(from))/(int(every)+1)%4]) + line + "\n")
		}
		path := samples[int(language)%len(samples)].path
		for _, file := range []mutant.File{patched(path, patch.String()), added(path, text)} {
			mutant.Broken(file)
			for _, m := range mutant.Choose([]mutant.File{file}, 100).Mutants {
				if bytes.Equal(m.Content, file.New) {
					t.Errorf("line %d: %s changes nothing", m.Line, m.Description)
				}
			}
		}
	})
}
