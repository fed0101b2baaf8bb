//! A graph that is built, loaded and ready to run.

use std::path::Path;
use std::sync::{Mutex, PoisonError};

use ndarray::Array2;
use ort::session::SessionInputValue;
use ort::session::builder::SessionBuilder;
use ort::value::{DynValue, PrimitiveTensorElementType, Tensor, TensorRef};

use crate::checkpoint::Checkpoint;
use crate::cuda::Packages;
use crate::graph::{self, Graph};
use crate::lanes::Lanes;
use crate::options::SMALL_MODEL_PARAMETERS;
use crate::{Device, Error, ModelOptions, Precision, Provenance, Result, cache, runtime};

pub(crate) struct Session {
    on_all_threads: Mutex<ort::session::Session>,
    lanes: Option<Lanes>,
}

/// What the graphs of one model share.
pub(crate) struct Loader<'a> {
    pub(crate) checkpoint: Checkpoint,
    pub(crate) precision: Precision,
    pub(crate) options: &'a ModelOptions,
}

impl<'a> Loader<'a> {
    /// Fails on the runtime and the device first, since a checkpoint may take an hour to fetch.
    pub(crate) fn new(
        source: &str,
        model_types: &[&str],
        options: &'a ModelOptions,
    ) -> Result<Self> {
        options.precision_for("", 0)?;
        builder(options)?;
        let checkpoint = Checkpoint::open(source, model_types, options)?;
        let precision = options.precision_for(&checkpoint.model_type, checkpoint.parameters())?;
        Ok(Self { checkpoint, precision, options })
    }

    pub(crate) fn provenance(&self) -> Provenance {
        Provenance::of(&self.checkpoint, self.precision)
    }

    /// Loads the graph called `name`, after `build` has built it if it is not cached.
    pub(crate) fn session(
        &self,
        name: &str,
        build: impl FnOnce(&mut Graph<'_>) -> Result<()>,
    ) -> Result<Session> {
        let folder = format!("{name}-{}-{}", self.precision, self.provenance().fingerprint);
        let folder = cache::root(self.options)?.join("graphs").join(folder);
        let folder = cache::once(folder, |scratch| {
            let mut graph = Graph::new(scratch, name, self)?;
            build(&mut graph)?;
            graph.finish()
        })?;
        let model_file = folder.join(graph::MODEL_FILE);
        let on_all_threads = Mutex::new(load(&model_file, self.options)?);
        let gains_from_lanes = self.precision == Precision::Int8
            && self.checkpoint.parameters() <= SMALL_MODEL_PARAMETERS;
        let lanes = gains_from_lanes.then(|| Lanes::new(model_file, self.options));
        Ok(Session { on_all_threads, lanes })
    }
}

pub(crate) fn load(model_file: &Path, options: &ModelOptions) -> Result<ort::session::Session> {
    builder(options)?.commit_from_file(model_file).map_err(|cause| {
        let folder = model_file.parent().unwrap_or(model_file).display();
        Error::Inference(format!("{cause}; if {folder} is damaged, delete it"))
    })
}

pub(crate) fn builder(options: &ModelOptions) -> Result<SessionBuilder> {
    let builder = SessionBuilder::new(&runtime::environment(options)?)
        .map_err(Error::inference)?
        .with_intra_threads(options.thread_count())
        .map_err(Error::inference)?
        // The pattern assumes that shapes repeat, and they do not.
        .with_memory_pattern(false)
        .map_err(Error::inference)?
        // Each graph has its own threads, which must not spin while another graph runs.
        .with_config_entry("session.force_spinning_stop", "1")
        .map_err(Error::inference)?;
    let Device::Cuda(index) = options.device else { return Ok(builder) };
    // Without this, an operator that has no CUDA kernel would run on the CPU, and nothing say so.
    let builder = (builder.with_config_entry("session.disable_cpu_ep_fallback", "1"))
        .map_err(Error::inference)?;
    let missing_libraries = Packages::find(options).load_nvidia_libraries();
    let cuda = ort::ep::CUDA::default().with_device_id(index.into()).with_tf32(false);
    builder.with_execution_providers([cuda.build().error_on_failure()]).map_err(|cause| {
        let problem = missing_libraries.unwrap_or_else(|| {
            format!(
                "{cause}; it needs a GPU and the library of onnxruntime-gpu. A process keeps the \
                 library of its first model, so load the GPU's model first, or set ORT_DYLIB_PATH"
            )
        });
        Error::Device(format!("cannot use cuda:{index}: {problem}"))
    })
}

impl Session {
    /// Runs the graph on its inputs, in the order declared, and returns its outputs likewise.
    pub(crate) fn run(&self, inputs: &[SessionInputValue<'_>]) -> Result<Vec<DynValue>> {
        let run = |session: &mut ort::session::Session| {
            let outputs = session.run(inputs).map_err(Error::inference)?;
            Ok(outputs.into_iter().map(|(_, value)| value).collect())
        };
        match &self.lanes {
            Some(lanes) if lanes.serve_this_thread() => lanes.with_session(run),
            _ => run(&mut self.on_all_threads.lock().unwrap_or_else(PoisonError::into_inner)),
        }
    }

    /// Runs a graph whose one output is a matrix.
    pub(crate) fn run_matrix(&self, inputs: &[SessionInputValue<'_>]) -> Result<Array2<f32>> {
        matrix_of(&self.run(inputs)?[0])
    }
}

pub(crate) fn matrix_of(value: &DynValue) -> Result<Array2<f32>> {
    let (shape, data) = value.try_extract_tensor::<f32>().map_err(Error::inference)?;
    let &[rows, columns] = &shape[..] else { return Err(Error::inference("expected a matrix")) };
    if !data.iter().all(|value| value.is_finite()) {
        return Err(Error::Input("the model's numbers overflowed; try f32".into()));
    }
    Array2::from_shape_vec([rows as usize, columns as usize], data.to_vec())
        .map_err(Error::inference)
}

pub(crate) fn matrix_input(matrix: &Array2<f32>) -> Result<SessionInputValue<'_>> {
    let data = matrix.as_slice().ok_or_else(|| Error::inference("the matrix is not contiguous"))?;
    Ok(TensorRef::from_array_view((matrix.shape().to_vec(), data))
        .map_err(Error::inference)?
        .into())
}

pub(crate) fn tensor<T>(shape: &[usize], data: Vec<T>) -> Result<DynValue>
where
    T: PrimitiveTensorElementType + Clone + std::fmt::Debug + 'static,
{
    Ok(Tensor::from_array((shape.to_vec(), data)).map_err(Error::inference)?.into_dyn())
}

pub(crate) fn ids_input(ids: &[u32]) -> Result<SessionInputValue<'static>> {
    tensor(&[ids.len()], ids.iter().map(|&id| i64::from(id)).collect()).map(Into::into)
}
