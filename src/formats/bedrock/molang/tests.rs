use super::*;

fn value(text: &str) -> f32 {
    Scripts::default().scope(2.0, 0.5).evaluate(&Expression::parse(text).unwrap(), 7.0)
}

#[test]
fn expressions_have_their_values() {
    let cases = [
        ("1 + 2 * 3 - 4 / 2 - 1", 4.0),
        ("-(1.5f + .5) * -1e+1", 20.0),
        ("1 < 2 == 1 && !0 || 0", 1.0),
        ("0 ? 1 : 0 ? 2 : 3", 3.0),
        ("(0 ? 5) + (1 ? 6)", 6.0),
        ("v.unset ?? 4", 4.0),
        ("V.a.x = 3; t.b = variable.a.x * 2; t.b > 5 ? { return temp.b; }; return 1;", 6.0),
        ("45 - this", 38.0),
        ("Q.anim_time + query.life_time + q.modified_distance_moved", 22.5),
        ("q.is_item_equipped('main_hand') + ('a' == 'a') + ('a' == 'b')", 1.0),
        ("Math.sin(30) + math.cos(180) + math.atan2(1, 0)", 89.5),
        ("math.clamp(9, 0, 2) + math.mod(-7, 4) + math.lerprotate(350, 10, 0.5)", 359.0),
        ("math.ease_in_quad(0, 8, 0.5) + math.ease_out_bounce(0, 1, 1)", 3.0),
        ("math.die_roll_integer(3, 2, 2)", 6.0),
        ("1 / 0 + math.sqrt(-1) + 1", 1.0),
        ("1 + 2 * 7 % 4 + -7 % 4 + 5 % 0", 5.0),
        ("2 * 3 ^ 2 + 2 ^ -1", 18.5),
        ("-2 ^ 2 + 2 ^ 3 ^ 2", 68.0),
        ("", 0.0),
    ];
    for (text, expected) in cases {
        assert!((value(text) - expected).abs() < 1e-4, "{text} is {}", value(text));
    }
}

#[test]
fn random_numbers_are_the_same_each_time() {
    let text = "math.random(3, 4) - math.random(3, 4)";
    assert_eq!(value(text), value(text));
    assert!(value(text) != 0.0 && value(text).abs() < 1.0);
}

#[test]
fn bad_expressions_say_why() {
    let cases = [
        ("1 +", "ends too soon"),
        ("{ 1", "ends too soon"),
        ("1 2", "unexpected `2`"),
        ("30°", "unexpected `°`"),
        ("math.sine(1)", "does not exist"),
        ("math.pow(1)", "it takes 2"),
        (&"(".repeat(999), "nested"),
        (&"1+".repeat(9999), "longer"),
    ];
    for (text, problem) in cases {
        assert!(Expression::parse(text).is_err_and(|error| error.contains(problem)), "{text}");
    }
    assert_eq!(value(&["1"; 1024].join("+")), 1024.0);
}

#[test]
fn only_names_without_any_value_are_unknown() {
    let text = "v.a = q.is_baby; v.a + v.b + (v.c ?? 1) + q.life_time + query.is_baby";
    let expression = Expression::parse(text).unwrap();
    let unknown = Scripts::default().unknown_names([&expression].into_iter());
    assert_eq!(unknown, ["query.is_baby", "variable.b"]);
}
