//! Saving what the viewer shows, without its interface.

use std::path::PathBuf;

use voxlean::wgpu::TextureUsages;

use crate::{
    Result,
    args::LARGEST_SIDE,
    device::Gpu,
    picture::{self, PictureFile, Studio},
    viewer::scene::Scene,
};

/// `scale` times the window's, or as many times as there can be.
pub fn size(scene: &Scene, scale: u32) -> [u32; 2] {
    let [width, height] = scene.canvas.target.size;
    [width, height].map(|side| side * scale.min(LARGEST_SIDE / width.max(height)).max(1))
}

/// Writes the first `voxlean-N.png` that the working folder lacks, and returns its path.
pub fn save(scene: &mut Scene, gpu: &Gpu, scale: u32) -> Result<PathBuf> {
    let mut names = (1..u32::MAX).map(|number| PathBuf::from(format!("voxlean-{number}.png")));
    let path = std::path::absolute(names.find(|path| !path.exists()).unwrap_or_default())?;
    let size = size(scene, scale);
    let mut file = PictureFile::create(&path, size, 1)?;
    scene.select(None)?;
    let Scene { input, cut, renderer, canvas, population, controller, args, .. } = scene;
    if let (Some(herds), None) = (&mut population.herds, &cut) {
        herds.settle(&mut input.world, controller.pose.eye(), args.time)?;
    }
    let world = cut.as_mut().map_or(&mut input.world, |cut| &mut cut.world);
    let format = canvas.target.color.ok_or("a picture needs a target with colour")?;
    let color = gpu.attachment("picture", canvas.target.size, format, TextureUsages::COPY_SRC);
    picture::draw(Studio { gpu, renderer, world, canvas }, &color, size, |rows| file.write(rows))?;
    file.finish().map(|()| path)
}
