//! The `render` command that gives a view.

use std::{fmt::Display, path::Path};

use clap::ValueEnum;
use voxlean::{Overlay, Quality};

use crate::{
    Result,
    args::{ModelArgs, SceneArgs, WorldArgs},
    crop::Crop,
    packs::PackArg,
    population::Headcount,
    viewer::{
        cut::{self, Cut},
        scene::Scene,
    },
};

/// For a POSIX shell, or on Windows for PowerShell. Its paths are absolute, so it runs in any folder.
pub fn of(scene: &Scene) -> Result<String> {
    let (mut view, game_packs) = (scene.view(), &scene.input.game_files.packs);
    let SceneArgs { input, world, .. } = &mut view;
    // What has been saved is in that file, which lies in no launcher's folder.
    let saved = scene.document.saver.file.as_ref().filter(|_| scene.input.showcase.is_none());
    if let Some(file) = saved {
        (*input, world.dimension, world.crop) = (Some(file.path().into()), None, None);
    }
    if saved.is_some() || game_packs.is_empty() {
        let spelled_out = world.packs.drain(..).flat_map(|pack| match pack {
            PackArg::Auto => game_packs.iter().cloned().map(PackArg::Path).collect(),
            other => vec![other],
        });
        world.packs = spelled_out.collect();
    }
    let mut headcount = scene.settings.load.headcount;
    if let Some(Cut { height, .. }) = scene.cut {
        world.crop = Some(cut::below(height, world.crop.unwrap_or(Crop::OPEN)));
        headcount.crowd = 0;
    }
    if headcount != Headcount::of(&view) && scene.input.showcase.is_none() {
        view.entities = Some(headcount.crowd);
    }
    line(&view)
}

fn line(view: &SceneArgs) -> Result<String> {
    // All are named, so that a new option cannot be forgotten here.
    #[rustfmt::skip]
    let SceneArgs {
        input, seed, geometry, distance, detail, cache, quality, all, vram_budget, entities, eye,
        look_at, angle, ortho, fov, size: [width, height], background, time, hour, no_cull,
        world: WorldArgs { dimension, packs, blocks, crop, workers: _, files: _ },
        model: ModelArgs { path: model, textures, animations },
    } = view;
    let mut line = Line("voxlean render".into());
    match input {
        Some(input) => line.0 += &format!(" {}", quoted_path(input)?),
        None => line.option("seed", Some(seed)),
    }
    line.option("dimension", dimension.as_deref().map(quoted).transpose()?);
    for pack in packs {
        match pack {
            PackArg::Auto => line.option("pack", ["auto"]),
            PackArg::None => line.option("pack", ["none"]),
            PackArg::Path(path) => line.paths("pack", [path])?,
        }
    }
    line.paths("blocks", blocks)?;
    line.paths("model", model)?;
    line.paths("texture", textures)?;
    line.paths("animation", animations)?;
    line.option("crop", crop);
    line.option("eye", eye.map(commas));
    line.option("look-at", look_at.map(commas));
    line.option("angle", angle.map(commas));
    line.flag("ortho", *ortho);
    line.option("fov", fov);
    line.option("size", [format!("{width}x{height}")]);
    line.option("hour", [hour]);
    line.option("time", [time]);
    line.option("quality", quality.and_then(name));
    line.flag("all", *all);
    line.option("distance", distance);
    line.option("detail", detail);
    line.option("entities", entities);
    line.option("geometry", geometry.and_then(name));
    line.option("vram-budget", vram_budget.map(|size| size.as_u64()));
    line.flag("no-cull", *no_cull);
    line.option("background", background);
    match cache {
        Some(folder) if folder == "none" => line.option("cache", ["none"]),
        folder => line.paths("cache", folder)?,
    }
    Ok(line.0 + " -o voxlean-view.png")
}

/// What the scene shows that no option of `render` can say.
pub fn omissions(scene: &Scene) -> Vec<&'static str> {
    let (settings, clip) =
        (&scene.settings, scene.input.showcase.as_ref().and_then(|own| own.clip_name()));
    [
        (scene.has_unsaved_edits(), "the edits that are not saved"),
        (settings.overlay != Overlay::None || settings.is_culling_frozen, "the debug view"),
        (settings.has_msaa != (settings.load.quality > Quality::Low), "the choice of smooth edges"),
        (settings.load.headcount.crowd > 0 && scene.cut.is_none(), "where the creatures stand"),
        (
            scene.cut.is_some() && scene.input.file.is_some() && scene.has_own_entities(),
            "that a cut hides creatures",
        ),
        (clip.is_some(), "any clip but the model's first"),
    ]
    .into_iter()
    .filter_map(|(applies, what)| applies.then_some(what))
    .collect()
}

struct Line(String);

impl Line {
    /// The values must need no quotes.
    fn option(&mut self, name: &str, values: impl IntoIterator<Item = impl Display>) {
        self.0.extend(values.into_iter().map(|value| format!(" --{name} {value}")));
    }

    fn paths(
        &mut self,
        name: &str,
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<()> {
        let paths: Result<Vec<_>> =
            paths.into_iter().map(|own| quoted_path(own.as_ref())).collect();
        paths.map(|paths| self.option(name, paths))
    }

    fn flag(&mut self, name: &str, is_set: bool) {
        self.0.extend(is_set.then(|| format!(" --{name}")));
    }
}

fn commas<const COUNT: usize>(numbers: [impl ToString; COUNT]) -> String {
    numbers.map(|number| number.to_string()).join(",")
}

fn name(value: impl ValueEnum) -> Option<String> {
    Some(value.to_possible_value()?.get_name().into())
}

fn quoted_path(path: &Path) -> Result<String> {
    let path = std::path::absolute(path)?;
    let problem = || format!("{}: its name cannot be put in a command; rename it", path.display());
    // A terminal would obey control characters as they are pasted, whatever quotes they stand in.
    quoted(path.to_str().filter(|text| !text.contains(char::is_control)).ok_or_else(problem)?)
}

fn quoted(text: &str) -> Result<String> {
    if cfg!(windows) {
        // PowerShell takes the typographic ones for quotes too.
        let double = |own| std::iter::repeat_n(own, 1 + usize::from("'‘’‚‛".contains(own)));
        return Ok(format!("'{}'", String::from_iter(text.chars().flat_map(double))));
    }
    Ok(shlex::try_quote(text)?.into())
}

#[cfg(all(test, unix))]
mod tests {
    use clap::Parser;

    use super::*;
    use crate::cli::{Cli, Command};

    fn parsed(words: impl IntoIterator<Item = String>) -> SceneArgs {
        match Cli::parse_from(words).command {
            Some(Command::Render(args)) => args.scene,
            _ => panic!("it is another command"),
        }
    }

    #[test]
    fn the_default_scene_is_that_of_an_empty_command_line() {
        let typed = Cli::parse_from(["voxlean"]).view;
        assert_eq!(line(&SceneArgs::default()).unwrap(), line(&typed).unwrap());
    }

    #[test]
    fn every_option_comes_back_through_a_shell() {
        let typed = r#"voxlean render "/it's a/\$(world)" --dimension 'my mod:moon' --pack auto
            --pack '/a b.zip' --blocks /b.csv --model /m.json --texture /t.png --animation /a.json
            --crop -5,,:,100, --eye -1.5,2,3 --look-at -4,5,6 --ortho --fov 30.5 --size 9x7
            --hour 6.5 --time -2 --quality low --distance 99 --detail 50 --entities 3
            --geometry indexed --vram-budget 67108864 --no-cull --background 0a0b0c --cache none
            -o voxlean-view.png"#;
        let words = shlex::split(typed).unwrap();
        let mut view = parsed(words.clone());
        assert_eq!(shlex::split(&line(&view).unwrap()), Some(words));

        view.input = Some("/two\nlines".into());
        assert!(line(&view).is_err());
    }
}
