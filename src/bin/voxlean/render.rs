//! `voxlean render`: a finished picture, a turntable, or one of either for each of many inputs.

use std::{
    collections::HashSet,
    hash::{DefaultHasher, Hasher},
    path::{Path, PathBuf},
};

use glam::DVec3;
use voxlean::Camera;

use crate::{
    Result,
    args::{QualityArg, SceneArgs},
    cli::RenderArgs,
    console,
    device::{DrawOrder, Gpu},
    error::refusal,
    files_read,
    offscreen::{Offscreen, OffscreenOptions},
    output::OutputFile,
    paths,
    picture::{self, PictureFile},
};

const ENDINGS: &[&str] = &["png", "gif"];

pub fn run(args: &RenderArgs) -> Result<()> {
    let quality = args.scene.quality.or(Some(QualityArg::High));
    let (scene, frames) =
        (SceneArgs { quality, ..args.scene.clone() }, args.turntable.unwrap_or(1));
    let names_a_folder = args.output.is_dir() && args.output.extension().is_none()
        || args.output.to_string_lossy().ends_with(std::path::is_separator);
    match &scene.input {
        Some(first) if names_a_folder || !args.more.is_empty() => thumbnails(
            &scene,
            &Vec::from_iter([first].into_iter().chain(&args.more)),
            &args.output,
            frames,
        ),
        _ => render(&scene, &OutputFile::at(&args.output, ENDINGS)?, frames, &mut None),
    }
}

/// An input that fails costs only its own picture.
fn thumbnails(scene: &SceneArgs, inputs: &[&PathBuf], folder: &Path, frames: u32) -> Result<()> {
    if !folder.is_dir() && paths::ends_in(folder, ENDINGS) {
        let problem = "each input needs a picture of its own; give a folder as the output";
        return Err(refusal(folder, problem));
    }
    std::fs::create_dir_all(folder).map_err(|error| {
        refusal(folder, format!("cannot be made ({error}); choose another folder"))
    })?;
    files_read::note(inputs);
    inputs.iter().for_each(|input| scene.model.note_files(&scene.world.files, input));
    let (mut gpu, mut taken, mut failures) = (None, HashSet::new(), 0);
    for &input in inputs {
        let path = folder.join(picture_name(input, &mut taken));
        let scene = SceneArgs { input: Some(input.clone()), ..scene.clone() };
        match render(&scene, &OutputFile::at(&path, &["png"])?, frames, &mut gpu) {
            Ok(()) => console::print(voxlean::printable(&path.display()))?,
            Err(error) => {
                console::tell("error", &error);
                failures += 1;
            }
        }
    }
    match failures {
        0 => Ok(()),
        _ => {
            Err(format!("{failures} of {} inputs have no picture; see above", inputs.len()).into())
        }
    }
}

/// The input's name without its ending, and with a number if that is `taken` in any case of letters.
fn picture_name(input: &Path, taken: &mut HashSet<String>) -> String {
    let stem = paths::stem(input).unwrap_or_else(|| "picture".into());
    let mut names =
        std::iter::once(format!("{stem}.png")).chain((2..).map(|n| format!("{stem}-{n}.png")));
    names.find(|name| taken.insert(name.to_lowercase())).unwrap_or_default()
}

fn render(
    scene: &SceneArgs,
    output: &OutputFile,
    frames: u32,
    gpu: &mut Option<Gpu>,
) -> Result<()> {
    // Where a budget ends the terrain depends on the order in which it arrives.
    let reproducible = scene.vram_budget.is_some() && scene.world.workers.is_none();
    let setup =
        OffscreenOptions { reproducible, order: DrawOrder::Fixed, is_tiled: true, turns: frames };
    let mut offscreen = Offscreen::set_up(scene, setup, gpu)?;
    offscreen.settle()?;

    let mut file = PictureFile::create(output.path(), scene.size, frames)?;
    let mut last_frame = 0;
    for turn in 0..frames {
        offscreen
            .renderer
            .set_camera(offscreen.canvas.view, offscreen.framing().turned(turn, frames))?;
        last_frame = draw(&mut offscreen, scene.size, |rows| file.write(rows))?;
    }
    console::report_warnings(&offscreen.world);
    console::warn(offscreen.renderer.memory().horizon.map(|blocks| {
        format!("the budget ends the terrain {blocks} blocks from the camera; raise --vram-budget to see more")
    }));
    file.finish()?;

    // Counts of quads would not tell, as culling lets through much that ends up on no pixel.
    let Some(landmark) = offscreen.landmark else { return Ok(()) };
    let above_all = Camera::looking_at([0.0, 9e8, 0.0], [0.0, 1e9, 0.0]);
    offscreen.renderer.set_cull(true);
    offscreen.renderer.set_culling_camera(offscreen.canvas.view, Some(above_all))?;
    if draw(&mut offscreen, scene.size, |_| Ok(()))? == last_frame {
        console::warn([format!("no terrain is in view; {}", remedy(scene, landmark))]);
    }
    Ok(())
}

/// Returns a hash of the picture.
fn draw(
    offscreen: &mut Offscreen,
    size: [u32; 2],
    mut strip: impl FnMut(&[u8]) -> Result<()>,
) -> Result<u64> {
    let (mut hasher, color) = (DefaultHasher::new(), offscreen.color.clone());
    picture::draw(offscreen.studio(), &color, size, |rows| {
        hasher.write(rows);
        strip(rows)
    })?;
    Ok(hasher.finish())
}

fn remedy(scene: &SceneArgs, landmark: DVec3) -> String {
    let [x, y, z] = landmark.floor().to_array();
    if scene.is_placed() {
        format!("turn the camera towards {x},{y},{z}, and move it nearer or raise --distance")
    } else if scene.distance.is_some() {
        "raise --distance, or leave it out".into()
    } else {
        "`voxlean inspect` tells which blocks there are, and where to put --look-at".into()
    }
}
