use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, mpsc};

use futures_channel::oneshot;
use opening_data::Content;

use crate::{Judge, JudgeError, Judgement, Pair};

type Request = ([Content; 3], oneshot::Sender<Result<Judgement, JudgeError>>);

/// Lets async code await a [`Judge`] without blocking its runtime, be that tokio or another.
///
/// The judge runs on threads of its own, which end when the last clone of the handle is dropped.
#[derive(Clone, Debug)]
pub struct AsyncJudge {
    requests: mpsc::Sender<Request>,
}

impl AsyncJudge {
    /// Starts as many threads as the judge's [`Capacity`](crate::Capacity) asks for.
    pub fn new(judge: impl Judge + 'static) -> Result<Self, JudgeError> {
        let (requests, queue) = mpsc::channel();
        let shared = Arc::new((judge, Mutex::new(queue)));
        for _ in 0..shared.0.capacity().concurrency.max(1) {
            let shared = Arc::clone(&shared);
            std::thread::Builder::new()
                .name("opening-judge".into())
                .spawn(move || serve(&shared.0, &shared.1))
                .map_err(JudgeError::fatal)?;
        }
        Ok(Self { requests })
    }

    /// Judges one pair. Dropping the future before its turn cancels it.
    pub async fn judge(
        &self,
        input: Content,
        a: Content,
        b: Content,
    ) -> Result<Judgement, JudgeError> {
        let (reply, result) = oneshot::channel();
        // A request that cannot be sent drops its `reply`, which the next line reports.
        _ = self.requests.send(([input, a, b], reply));
        result.await.unwrap_or_else(|_| Err(JudgeError::fatal("the judge panicked")))
    }
}

fn serve(judge: &impl Judge, queue: &Mutex<mpsc::Receiver<Request>>) {
    let next = || queue.lock().ok()?.recv().ok();
    while let Some(([input, a, b], reply)) = next() {
        if !reply.is_canceled()
            && let Ok(result) =
                catch_unwind(AssertUnwindSafe(|| judge.judge_one(Pair::new(&input, &a, &b))))
        {
            _ = reply.send(result);
        }
    }
}
