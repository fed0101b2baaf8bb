use std::collections::HashMap;

use serde_json::{Value, json};

use crate::fault::Fault;
use crate::{Error, ErrorKind};

/// The records of the output and error files of batches, in any order.
#[derive(Debug, Default)]
pub struct BatchResults(HashMap<String, Result<Value, Error>>);

impl BatchResults {
    /// Adds one record. Where a request has several results, a whole reply beats a failure.
    ///
    /// # Errors
    ///
    /// Fails where the record is not the result of a batch.
    pub fn add(&mut self, record: &Value) -> Result<(), Error> {
        let (id, result) = parse(record).map_err(Error::fatal)?;
        if self.0.get(id).is_none_or(|held| worth(held) <= worth(&result)) {
            self.0.insert(id.into(), result);
        }
        Ok(())
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn get(&self, id: &str) -> Option<&Result<Value, Error>> {
        self.0.get(id)
    }
}

fn worth(result: &Result<Value, Error>) -> u8 {
    result
        .as_ref()
        .map_or(0, |reply| 1 + u8::from(reply["choices"][0]["finish_reason"] != "length"))
}

fn parse(record: &Value) -> Result<(&str, Result<Value, Error>), &'static str> {
    let id = record["custom_id"].as_str().ok_or("has no `custom_id`")?;
    let response = &record["response"];
    let status = response["status_code"].as_u64().and_then(|code| code.try_into().ok());
    let body = match (&record["error"], &response["body"]) {
        (Value::Null, Value::Null) => {
            return Err("has neither `response` nor `error`; is this a file of requests?");
        }
        (Value::Null, body) => body.clone(),
        // vLLM nests its error one level deeper.
        (error, _) => json!({"error": error.get("error").unwrap_or(error)}),
    };
    let Err(fault) = Fault::sift(status.unwrap_or(200), &body.to_string()) else {
        return Ok((id, Ok(body)));
    };
    let mut error = fault.error;
    // The other results are paid for already, so no failure may stop their import.
    if error.kind == ErrorKind::Fatal {
        error.kind = ErrorKind::BadRequest;
    }
    Ok((id, Err(error)))
}
