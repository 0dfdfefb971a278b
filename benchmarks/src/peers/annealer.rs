//! Designs a Cast Disk by simulated annealing, as one would for that puzzle alone.
//!
//! A slot is four bits: the two sides of its hole, then the two of the rim after it. A change flips one bit, and a
//! breadth-first search of the 49 positions finds the length and the number of the shortest routes.

use crate::Result;

const SLOTS: usize = 7;
const EXIT: usize = 6 * SLOTS + 1;
const TOY: Design = [
    [0b0101, 0b1010, 0b0101, 0b0010, 0b1001, 0b0101, 0b1010],
    [0b1001, 0b0110, 0b1001, 0b0010, 0b0100, 0b1001, 0b0110],
];
/// The steps of one cooling, and its first and last temperature in moves.
const STEPS: u64 = 100_000;
const HEAT: (f64, f64) = (3.0, 0.5);
/// What a tie for shortest takes off a design's length.
const TIE: f64 = 4.0;

type Design = [[u8; SLOTS]; 2];

/// Takes the number of designs to try, and prints the longest that has one shortest route.
pub fn main(args: &[String]) -> Result<()> {
    let tries: u64 = args.first().ok_or("give the number of designs to try")?.parse()?;
    let mut seed = 0x2545_F491_4F6C_DD1Du64;
    let mut random = || {
        seed ^= seed << 13;
        seed ^= seed >> 7;
        seed ^= seed << 17;
        seed
    };
    let (mut design, mut merit, mut best, mut states) = (TOY, 0.0, 0, 0);
    for step in 0..tries {
        let (slot, bit) = ((random() % 14) as usize, 1 << (random() % 4));
        design[slot / SLOTS][slot % SLOTS] ^= bit;
        let (length, count, met) = solve(&design);
        states += met;
        best = best.max(if count == 1 { length } else { 0 });
        let new = f64::from(length) - if count > 1 { TIE } else { 0.0 };
        let heat = HEAT.0 + (HEAT.1 - HEAT.0) * (step % STEPS) as f64 / STEPS as f64;
        if count > 0 && (new >= merit || (random() as f64) < ((new - merit) / heat).exp() * u64::MAX as f64) {
            merit = new;
        } else {
            design[slot / SLOTS][slot % SLOTS] ^= bit;
        }
    }
    println!("{}", serde_json::json!({ "tried": tries, "length": best, "states": states }));
    Ok(())
}

/// The length of the shortest routes, their number, and the positions that were met.
fn solve([left, right]: &Design) -> (u32, u32, usize) {
    let passes = |rim: u8, hole: u8| rim >> 2 & !hole == 0;
    let (mut depth, mut ways, mut queue) = ([u8::MAX; SLOTS * SLOTS], [0u32; SLOTS * SLOTS], [0u8; SLOTS * SLOTS]);
    let (mut done, mut met) = (0, 1);
    (depth[0], ways[0]) = (0, 1);
    while done < met {
        let at = usize::from(queue[done]);
        if at == EXIT {
            return (depth[at].into(), ways[at], met);
        }
        done += 1;
        let (a, b) = (at / SLOTS, at % SLOTS);
        let [on_a, back_a, on_b, back_b] = [a + 1, a + SLOTS - 1, b + 1, b + SLOTS - 1].map(|slot| slot % SLOTS);
        let mut go = |is_open: bool, to: usize| {
            if is_open && depth[to] > depth[at] {
                if depth[to] == u8::MAX {
                    (depth[to], queue[met]) = (depth[at] + 1, to as u8);
                    met += 1;
                }
                ways[to] += ways[at];
            }
        };
        go(passes(left[a], right[b]), on_a * SLOTS + b);
        go(passes(left[back_a], right[b]), back_a * SLOTS + b);
        go(passes(right[b], left[a]), a * SLOTS + on_b);
        go(passes(right[back_b], left[a]), a * SLOTS + back_b);
    }
    (0, 0, met)
}

#[test]
fn the_toy_has_one_route_of_fifteen_moves() {
    assert!(matches!(solve(&TOY), (15, 1, _)));
}
