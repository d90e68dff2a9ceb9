//! What follows the `#` of the page's address, as in `eye=0,90,0&look-at=40,64,40&orbit`. Keys that
//! are also options of `voxlean view` mean the same.

use std::{fmt, ops::RangeInclusive, str::FromStr};

use glam::DVec3;
use voxlean::{Camera, Quality, Reach};

use super::js;
use crate::{
    args::{self, MAX_DETAIL, MAX_DISTANCE, MAX_ENTITIES, SceneArgs, USUAL_FOV},
    console,
    crop::FARTHEST,
    viewer::{
        camera_controller::{Place, Pose},
        settings::Settings,
    },
};

/// Its keys in their order, each with a value that may be empty. Unknown ones are kept.
#[derive(Clone, PartialEq)]
pub struct Address(Vec<(String, String)>);

impl Address {
    pub fn present() -> Self {
        let pair = |text: &str| {
            let (key, value) = text.split_once('=').unwrap_or((text, ""));
            (key.to_owned(), value.to_owned())
        };
        Self(js::address().split('&').filter(|text| !text.is_empty()).map(pair).collect())
    }

    /// Sets what cannot change once the viewer runs.
    pub fn choose_scene(&self, args: &mut SceneArgs) {
        args.seed = self.get("seed", within(i64::MIN..=i64::MAX)).unwrap_or_default();
        args.time = self.get("time", args::seconds).unwrap_or_default();
        args.entities = self.get("entities", within(0..=MAX_ENTITIES));
    }

    pub fn workers(&self) -> Option<u8> {
        self.get("workers", within(0..=16))
    }

    /// Changes the settings that it names.
    pub fn adjust(&self, settings: &mut Settings) {
        let quality = |name: &str| match name {
            "low" => Ok(Quality::Low),
            "medium" => Ok(Quality::Medium),
            "high" => Ok(Quality::High),
            _ => Err("expected low, medium or high"),
        };
        if let Some(quality) = self.get("quality", quality) {
            (settings.load.quality, settings.has_msaa) = (quality, quality > Quality::Low);
        }
        let load = &mut settings.load;
        load.reach =
            self.get("distance", within(1..=MAX_DISTANCE)).map_or(load.reach, Reach::Distance);
        load.detail = self.get("detail", within(1..=MAX_DETAIL)).or(load.detail);
        settings.hour = self.get("hour", args::hour).unwrap_or(settings.hour);
        settings.fov = self.get("fov", args::fov).unwrap_or(USUAL_FOV);
        settings.cut = self.cut();
        settings.is_orthographic = self.has("ortho");
        settings.is_animated &= !self.has("paused");
        settings.shows_interface = !self.has("bare");
    }

    /// If it has both an eye and what that looks at.
    pub fn place(&self) -> Option<Place> {
        let [eye, target] = ["eye", "look-at"].map(|key| self.get(key, args::point));
        let (eye, target) = eye.zip(target).filter(|(eye, target)| eye != target)?;
        let distance = DVec3::from(eye).distance(target.into());
        let mut pose = Pose::of(&Camera::looking_at(eye, target), distance);
        pose.is_orbiting = self.has("orbit");
        Some(Place { pose, is_orthographic: self.has("ortho"), cut: self.cut() })
    }

    /// The same with another camera.
    pub fn at(mut self, Place { pose, is_orthographic, cut }: Place, fov: f32) -> Self {
        let point = |point: [f64; 3]| {
            point.map(|own| ((own * 1e3).round() / 1e3 + 0.0).to_string()).join(",")
        };
        let camera = [
            ("eye", Some(point(pose.eye()))),
            ("look-at", Some(point(pose.look_at()))),
            ("orbit", pose.is_orbiting.then(String::new)),
            ("ortho", is_orthographic.then(String::new)),
            ("fov", (fov != USUAL_FOV).then(|| fov.to_string())),
            ("cut", cut.map(|height| height.to_string())),
        ];
        self.0.retain(|(key, _)| camera.iter().all(|(own, _)| own != key));
        let given = camera.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?)));
        self.0.splice(..0, given);
        self
    }

    fn cut(&self) -> Option<i32> {
        self.get("cut", within(-FARTHEST..=FARTHEST))
    }

    fn has(&self, key: &str) -> bool {
        self.0.iter().any(|(own, _)| own == key)
    }

    /// A value that cannot be read is a warning.
    fn get<T, Problem: fmt::Display>(
        &self,
        key: &str,
        read: impl Fn(&str) -> Result<T, Problem>,
    ) -> Option<T> {
        let (_, value) = self.0.iter().find(|(own, _)| own == key)?;
        let warn = |problem| console::warn([format!("the link's {key} is left out: {problem}")]);
        read(value).map_err(warn).ok()
    }
}

fn within<T: FromStr + PartialOrd + fmt::Display>(
    range: RangeInclusive<T>,
) -> impl Fn(&str) -> Result<T, String> {
    move |text| {
        let number = text.parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| {
            format!("expected a whole number from {} to {}", range.start(), range.end())
        })
    }
}

impl fmt::Display for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pair = |(key, value): &(String, String)| match value.is_empty() {
            true => key.clone(),
            false => format!("{key}={value}"),
        };
        formatter.write_str(&Vec::from_iter(self.0.iter().map(pair)).join("&"))
    }
}
