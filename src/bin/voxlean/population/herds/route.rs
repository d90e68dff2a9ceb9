//! A closed path with its timetable.

use glam::{DVec3, FloatExt, Vec3Swizzles};

use crate::population::random::Random;

/// In blocks a second.
pub const WALKING_SPEED: f64 = 1.25;
const FLYING_SPEED: f64 = 4.5;
/// A walker rests only where this many points to either side are level with it.
const LEVEL_POINTS: usize = 3;

#[derive(Clone, Copy)]
struct Waypoint {
    time: f64,
    position: DVec3,
    heading: DVec3,
}

/// A stretch of time in which a creature either moves or rests.
#[derive(Clone, Copy, PartialEq)]
pub struct Phase {
    pub start: f64,
    pub is_rest: bool,
}

/// Where a creature is at one time.
pub struct Moment {
    pub position: DVec3,
    pub yaw: f32,
    /// In radians a second, to the left.
    pub turning: f32,
    pub phase: Phase,
    pub former_phase: Phase,
}

pub struct Route {
    /// One lap from time zero. The last is where the first is.
    waypoints: Vec<Waypoint>,
    /// Those of one lap; none in flight, which never changes.
    phases: Vec<Phase>,
}

impl Route {
    /// With rests on the way. `None` if there is no level place for one.
    pub fn on_foot(mut points: Vec<DVec3>, random: &mut Random) -> Option<Self> {
        let is_level = |points: &[DVec3], index: usize| {
            let around =
                (0..=2 * LEVEL_POINTS).map(|step| index + points.len() + step - LEVEL_POINTS);
            around.into_iter().all(|near| points[near % points.len()].y == points[index].y)
        };
        let first_rest = (0..points.len()).find(|&index| is_level(&points, index))?;
        points.rotate_left(first_rest);
        let mut next_rest = 0;
        Some(Self::timed(&points, WALKING_SPEED, |index| {
            let has_way_left = index + 4 * LEVEL_POINTS < points.len();
            (index >= next_rest && has_way_left && is_level(&points, index)).then(|| {
                next_rest = index + 20 + random.below(30);
                random.within(3.0..8.0)
            })
        }))
    }

    pub fn on_the_wing(points: Vec<DVec3>) -> Self {
        Self::timed(&points, FLYING_SPEED, |_| None)
    }

    fn timed(points: &[DVec3], speed: f64, mut rest_at: impl FnMut(usize) -> Option<f64>) -> Self {
        let (mut waypoints, mut phases, mut time) = (Vec::new(), Vec::new(), 0.0);
        for (index, &position) in points.iter().enumerate() {
            let [behind, ahead] =
                [points.len() - 1, 1].map(|step| points[(index + step) % points.len()]);
            let heading = (ahead - behind).with_y(0.0).normalize();
            if let Some(seconds) = rest_at(index) {
                waypoints.push(Waypoint { time, position, heading });
                phases.push(Phase { start: time, is_rest: true });
                time += seconds;
                phases.push(Phase { start: time, is_rest: false });
            }
            waypoints.push(Waypoint { time, position, heading });
            time += position.xz().distance(ahead.xz()) / speed;
        }
        waypoints.push(Waypoint { time, ..waypoints[0] });
        Self { waypoints, phases }
    }

    pub fn at(&self, clock: f64) -> Moment {
        let lap = self.waypoints[self.waypoints.len() - 1].time;
        let (laps, time) = (clock.div_euclid(lap), clock.rem_euclid(lap));
        let next = self.waypoints.partition_point(|waypoint| waypoint.time <= time);
        let next = next.min(self.waypoints.len() - 1);
        let (from, to) = (self.waypoints[next - 1], self.waypoints[next]);
        let share = f64::inverse_lerp(from.time, to.time, time);
        let heading = from.heading.lerp(to.heading, share);

        let begun = self.phases.partition_point(|phase| phase.start <= time);
        let phase = |back: usize| {
            let (index, laps) = match begun.checked_sub(back) {
                Some(index) => (index, laps),
                None => (self.phases.len().saturating_sub(1), laps - 1.0),
            };
            let in_this_lap = |phase: &Phase| Phase { start: laps * lap + phase.start, ..*phase };
            self.phases.get(index).map_or(Phase { start: 0.0, is_rest: false }, in_this_lap)
        };
        Moment {
            position: from.position + (to.position - from.position) * share,
            yaw: (-heading.x).atan2(-heading.z) as f32,
            turning: (from.heading.cross(to.heading).y / (to.time - from.time)) as f32,
            phase: phase(1),
            former_phase: phase(2),
        }
    }
}
