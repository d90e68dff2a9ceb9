//! Where a PNG goes.

use std::path::{Path, PathBuf};

use voxlean::Image;

use crate::Result;

/// A path that was checked before the work began.
pub struct PictureFile(PathBuf);

impl PictureFile {
    pub fn at(path: &Path) -> Result<Self> {
        let shown = path.display();
        if !path.extension().is_none_or(|extension| extension.eq_ignore_ascii_case("png")) {
            return Err(format!(
                "{shown}: the picture is a PNG; give the output a name that ends in .png"
            )
            .into());
        }
        if !std::path::absolute(path)?.parent().is_some_and(Path::is_dir) {
            return Err(format!(
                "{shown}: cannot be written, as its folder does not exist; choose another output"
            )
            .into());
        }
        Ok(Self(path.into()))
    }

    pub fn save(&self, image: &Image) -> Result<()> {
        std::fs::write(&self.0, encode(image)?).map_err(|error| {
            format!("{}: cannot be written ({error}); choose another output", self.0.display())
                .into()
        })
    }
}

fn encode(image: &Image) -> Result<Vec<u8>> {
    let [width, height] = image.size();
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(image.rgba())?;
    writer.finish()?;
    Ok(bytes)
}
