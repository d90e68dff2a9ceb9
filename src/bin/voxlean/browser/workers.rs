//! The Web Workers that load and mesh. Each opens the scene's world for itself.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use voxlean::{Port, RemoteWorker, Renderer, WebWorker};
use wasm_bindgen::{JsError, prelude::wasm_bindgen};

use super::{address::Address, dropped, js, site};
use crate::{Result, args::SceneArgs, input::Input, model, packs::PackArg};

/// What a worker needs to open the same world.
#[derive(Serialize, Deserialize)]
struct Replica {
    input: Option<PathBuf>,
    dimension: Option<String>,
    seed: i64,
    packs: Vec<PathBuf>,
}

/// New ones, in place of any that `renderer` has. If none can start, frames do their work.
pub fn attach_workers(renderer: &mut Renderer, args: &SceneArgs) {
    let count = match model::shown_alone(args) {
        Some(_) => 0,
        None => Address::present().workers().unwrap_or_else(js::usual_workers),
    };
    let path =
        |pack: &PackArg| if let PackArg::Path(path) = pack { Some(path.clone()) } else { None };
    let replica = serde_json_lenient::to_string(&Replica {
        input: args.input.clone(),
        dimension: args.world.dimension.clone(),
        seed: args.seed,
        packs: args.world.packs.iter().filter_map(path).collect(),
    });
    let workers = (0..count).filter_map(|_| js::start_worker(replica.as_ref().ok()?).ok());
    renderer.set_remote_workers(
        workers.map(|own| Box::new(WebWorker::new(own)) as Box<dyn Port>).collect(),
    );
}

/// What a worker runs.
#[wasm_bindgen]
pub async fn serve(replica: String) -> Result<(), JsError> {
    let input = open(&replica).await.map_err(|error| JsError::new(&error.to_string()))?;
    RemoteWorker::serve(input.world);
    Ok(())
}

async fn open(replica: &str) -> Result<Input> {
    let Replica { input, dimension, seed, packs } = serde_json_lenient::from_str(replica)?;
    let mut args = SceneArgs { input, ..SceneArgs::default() };
    (args.world.dimension, args.world.files) = (dimension, dropped::files());
    args.world.packs = packs.into_iter().map(PackArg::Path).collect();
    let opened = || Input::open_or_generate(args.input.as_deref(), Some(seed), &args.world);
    site::open(&args).await?.map_or_else(opened, Ok)
}
