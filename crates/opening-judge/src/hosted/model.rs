//! One model on one server.

use opening_openai::{ChatRequest, Client, ImageRequest, Receipt};
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::encoding::Encoding;
use super::model_reply::ModelReply;
use super::schema::Schema;
use super::{Endpoint, HostedOptions, ModelKind};
use crate::{Capacity, ErrorKind, Identity, JudgeError, Part, Usage};
use opening_data::internal::map_on_threads;

/// A model on a server, ready to be a judge, a scorer or a part of a generator.
#[derive(Debug)]
pub struct HostedModel {
    name: String,
    /// What identities call the server.
    server: String,
    client: Client,
    pub(super) options: HostedOptions,
    pub(super) encoding: Encoding,
}

impl HostedModel {
    /// The model called `name` at `endpoint`. Nothing is read from the environment.
    ///
    /// # Errors
    ///
    /// Fails where the options cannot be used, or the server needs a key and has none.
    pub fn new(
        name: &str,
        endpoint: &Endpoint,
        options: &HostedOptions,
    ) -> Result<Self, JudgeError> {
        if name.trim().is_empty() {
            return Err(JudgeError::fatal("the hosted model has no name"));
        }
        Ok(Self {
            name: name.into(),
            server: options.endpoint_name.clone().unwrap_or_else(|| endpoint.base_url().into()),
            client: Client::new(endpoint, options.limits, options.ledger.clone())?,
            options: options.clone(),
            encoding: Encoding::compact(options.max_image_side),
        })
    }

    /// `MODEL` on the server and with the key that the options or the environment give.
    /// `MODEL@URL` is on a server of its own, with no key unless it is `MODEL@URL#KEY_VARIABLE`.
    /// An empty `spec` is the [default language model](ModelKind::default_model).
    ///
    /// # Errors
    ///
    /// Fails where the address or the key cannot be used, and as [`new`](Self::new) does.
    pub fn load(spec: &str, options: &HostedOptions) -> Result<Self, JudgeError> {
        let spec = if spec.is_empty() { ModelKind::Language.default_model() } else { spec };
        let (name, endpoint) = options.resolve(spec)?;
        Self::new(name, &endpoint, options)
    }

    /// The name that the server is asked for.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub(super) fn bare_identity(&self) -> Identity {
        Identity::new(&self.name).with("endpoint", &self.server)
    }

    /// The cap on tokens is left out: a reply that reaches it is a failure, and any other is the
    /// same under a higher one.
    pub(super) fn chat_identity(&self) -> Identity {
        let sampling = &self.options.sampling;
        self.bare_identity()
            .with("temperature", sampling.temperature.map_or("default".into(), |t| t.to_string()))
            .with("images", self.encoding)
            .with("image detail", sampling.image_detail.as_deref().unwrap_or("auto"))
            .with("extra body", Value::from(sampling.extra_body.clone()))
    }

    pub(super) fn capacity(&self) -> Capacity {
        Capacity::new(1, self.client.threads())
    }

    /// A request with the options' settings, and the turn's images encoded.
    pub(super) fn request(
        &self,
        system: &str,
        turn: Vec<Part<'_>>,
    ) -> Result<ChatRequest, JudgeError> {
        let encode = |part| match part {
            Part::Text(text) => Ok(opening_openai::Part::Text(text)),
            Part::Image(image) => self.encoding.encode(image).map(opening_openai::Part::Image),
        };
        Ok(self.with_parts(system, turn.into_iter().map(encode).collect::<Result<_, _>>()?))
    }

    /// The same without the images, which is enough to review its stored result.
    pub(super) fn text_of(&self, system: &str, turn: Vec<Part<'_>>) -> ChatRequest {
        let text = |part| match part {
            Part::Text(text) => Some(opening_openai::Part::Text(text)),
            Part::Image(_) => None,
        };
        self.with_parts(system, turn.into_iter().filter_map(text).collect())
    }

    fn with_parts(&self, system: &str, parts: Vec<opening_openai::Part>) -> ChatRequest {
        let mut request = ChatRequest::new(&self.name, system, parts);
        request.sampling = self.options.sampling.clone();
        request
    }

    /// A request's schema, unless the options do without. It is no part of an identity: it holds
    /// the reply to the fields that the prompt asks for anyway, and any server may refuse it.
    pub(super) fn structured(&self, schema: Schema) -> Option<Box<RawValue>> {
        (!self.options.no_structured_output).then(|| schema.into_json())
    }

    pub(super) fn chat(&self, request: &ChatRequest) -> Result<ModelReply, JudgeError> {
        let reply = self.client.chat(request).map_err(|error| self.failure(error))?;
        let usage = self.usage(&reply.receipt);
        Ok(ModelReply::new(request, reply, usage))
    }

    pub(super) fn draw(
        &self,
        prompt: &str,
        extra_body: &Map<String, Value>,
    ) -> Result<(Vec<u8>, Usage), JudgeError> {
        let mut request = ImageRequest::new(&self.name, prompt);
        request.extra_body.clone_from(extra_body);
        let reply = self.client.draw(&request).map_err(|error| self.failure(error))?;
        Ok((reply.bytes, self.usage(&reply.receipt)))
    }

    /// Works on a batch with as many threads as keep the server busy.
    pub(super) fn each<T: Sync, R: Send>(
        &self,
        items: &[T],
        work: impl Fn(&T) -> R + Sync,
    ) -> Vec<R> {
        map_on_threads(self.client.threads(), items, work)
    }

    fn usage(&self, receipt: &Receipt) -> Usage {
        let version = receipt.model.clone().map(|version| (self.name.clone(), [version].into()));
        Usage {
            replies: 1,
            input_tokens: receipt.input_tokens,
            output_tokens: receipt.output_tokens,
            versions: version.into_iter().collect(),
        }
    }

    fn failure(&self, error: opening_openai::Error) -> JudgeError {
        let usage = error.receipt.as_ref().map(|receipt| self.usage(receipt)).unwrap_or_default();
        JudgeError { usage, ..error.into() }
    }
}

impl From<opening_openai::Error> for JudgeError {
    fn from(error: opening_openai::Error) -> Self {
        use opening_openai::ErrorKind as Kind;
        let kind = match error.kind {
            Kind::BadRequest => ErrorKind::BadInput,
            Kind::TooLong => ErrorKind::TooLong,
            Kind::Refused => ErrorKind::Refused,
            Kind::Unusable => ErrorKind::Unparsable,
            Kind::RateLimited => ErrorKind::RateLimited,
            Kind::Transient => ErrorKind::Transient,
            Kind::Deferred => ErrorKind::Deferred,
            _ => ErrorKind::Fatal,
        };
        Self { reply: error.reply, ..Self::new(kind, error.cause) }
    }
}
