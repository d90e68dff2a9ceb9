//! The published world that lies beside the page.

use std::time::Duration;

use voxlean::{Error, PublishedWorld};

use super::{js, pause};
use crate::{Result, args::SceneArgs, input::Input};

const RETRY_AFTER: Duration = Duration::from_millis(20);

/// Once its packs have come. `None` if there is none, or `args` name another input.
pub async fn open(args: &SceneArgs) -> Result<Option<Input>> {
    let Some(index) = js::site_index().filter(|_| args.input.is_none()) else { return Ok(None) };
    let source = PublishedWorld::new(&index, |name| Ok(js::site_file(name)))?;
    while matches!(source.packs(), Err(Error::NotLoaded)) {
        pause(RETRY_AFTER).await;
    }
    Input::published(source, &args.world).map(Some)
}
