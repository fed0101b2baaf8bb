//! A scriptable server on loopback, for injecting faults in tests and latency in benchmarks.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

/// A request as the server got it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Request {
    /// How many came before it.
    pub number: usize,
    /// Such as `POST`.
    pub method: String,
    /// The path, with its query.
    pub path: String,
    /// The headers, with their names in lower case.
    pub headers: Vec<(String, String)>,
    /// The body.
    pub body: Vec<u8>,
}

impl Request {
    /// The body as JSON, or null.
    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap_or_default()
    }

    /// The header of this lower-case name.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }
}

/// What the server does with a request. To stall, sleep before returning one.
#[derive(Clone, Debug)]
pub struct Response {
    /// `None` drops the connection.
    status: Option<u16>,
    headers: String,
    body: String,
}

impl Response {
    /// Any status and body.
    pub fn new(status: u16, body: impl ToString) -> Self {
        Self { status: Some(status), headers: String::new(), body: body.to_string() }
    }

    /// The body of [`Response::chat`], to be altered.
    pub fn completion(text: &str) -> Value {
        json!({
            "model": "mock-1",
            "choices": [{"message": {"role": "assistant", "content": text}, "finish_reason": "stop"}],
            "usage": {"prompt_tokens": 1000, "completion_tokens": 10},
        })
    }

    /// A chat completion by `mock-1` that read 1,000 tokens and wrote 10.
    pub fn chat(text: &str) -> Self {
        Self::new(200, Self::completion(text))
    }

    /// A drawn image.
    pub fn image(bytes: &[u8]) -> Self {
        Self::new(200, json!({"data": [{"b64_json": BASE64_STANDARD.encode(bytes)}]}))
    }

    /// An error in OpenAI's shape.
    pub fn error(status: u16, code: &str, message: &str) -> Self {
        Self::new(status, json!({"error": {"code": code, "message": message}}))
    }

    /// No response: the connection closes.
    pub fn hang_up() -> Self {
        Self { status: None, ..Self::new(0, "") }
    }

    /// Adds a header.
    #[must_use]
    pub fn with_header(mut self, name: &str, value: &str) -> Self {
        self.headers += &format!("{name}: {value}\r\n");
        self
    }
}

/// The server. When dropped it is down: it answers no more, and refuses connections.
#[derive(Debug)]
pub struct Mock {
    address: SocketAddr,
    counts: Arc<Counts>,
}

#[derive(Debug, Default)]
struct Counts {
    requests: AtomicUsize,
    active: AtomicUsize,
    most_active: AtomicUsize,
    closed: AtomicBool,
}

impl Mock {
    /// Answers each request by calling `rule`, on a thread per connection.
    ///
    /// # Errors
    ///
    /// Fails where no port can be had.
    pub fn start(rule: impl Fn(&Request) -> Response + Send + Sync + 'static) -> io::Result<Self> {
        Self::start_on(0, rule)
    }

    /// [`start`](Self::start) on a given port, such as that of a server which went down.
    ///
    /// # Errors
    ///
    /// Fails where the port is taken.
    pub fn start_on(
        port: u16,
        rule: impl Fn(&Request) -> Response + Send + Sync + 'static,
    ) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        let mock = Self { address: listener.local_addr()?, counts: Arc::default() };
        let (rule, counts) = (Arc::new(rule), Arc::clone(&mock.counts));
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten().take_while(|_| !counts.closed.load(SeqCst))
            {
                let (rule, counts) = (Arc::clone(&rule), Arc::clone(&counts));
                std::thread::spawn(move || serve(&stream, &*rule, &counts));
            }
        });
        Ok(mock)
    }

    /// Its base URL.
    pub fn url(&self) -> String {
        format!("http://{}/v1", self.address)
    }

    /// Its port.
    pub fn port(&self) -> u16 {
        self.address.port()
    }

    /// How many requests have come.
    pub fn requests(&self) -> usize {
        self.counts.requests.load(SeqCst)
    }

    /// The most requests that were ever being answered at once.
    pub fn most_at_once(&self) -> usize {
        self.counts.most_active.load(SeqCst)
    }
}

impl Drop for Mock {
    fn drop(&mut self) {
        self.counts.closed.store(true, SeqCst);
        // Wakes the listener, so that it sees the flag.
        _ = TcpStream::connect(self.address);
    }
}

fn serve(
    mut stream: &TcpStream,
    rule: &impl Fn(&Request) -> Response,
    counts: &Counts,
) -> io::Result<()> {
    stream.set_nodelay(true)?;
    let mut reader = BufReader::new(stream);
    loop {
        let mut request = read_request(&mut reader)?;
        if counts.closed.load(SeqCst) {
            return Ok(());
        }
        request.number = counts.requests.fetch_add(1, SeqCst);
        counts.most_active.fetch_max(counts.active.fetch_add(1, SeqCst) + 1, SeqCst);
        let Response { status, headers, body } = rule(&request);
        counts.active.fetch_sub(1, SeqCst);
        let Some(status) = status else { return Ok(()) };
        let length = body.len();
        let head = format!("HTTP/1.1 {status} Mock\r\ncontent-length: {length}\r\n{headers}\r\n");
        stream.write_all((head + &body).as_bytes())?;
    }
}

fn read_request(reader: &mut impl BufRead) -> io::Result<Request> {
    let mut head = Vec::new();
    while !head.ends_with(b"\r\n\r\n") {
        if reader.read_until(b'\n', &mut head)? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
    }
    let mut headers = [httparse::EMPTY_HEADER; 64];
    let mut parsed = httparse::Request::new(&mut headers);
    parsed.parse(&head).map_err(io::Error::other)?;
    let header = |h: &httparse::Header<'_>| {
        (h.name.to_lowercase(), String::from_utf8_lossy(h.value).into_owned())
    };
    let mut request = Request {
        number: 0,
        method: parsed.method.unwrap_or_default().into(),
        path: parsed.path.unwrap_or_default().into(),
        headers: parsed.headers.iter().map(header).collect(),
        body: Vec::new(),
    };
    let length = request.header("content-length").and_then(|n| n.parse().ok()).unwrap_or(0);
    if reader.take(length).read_to_end(&mut request.body)? as u64 != length {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    Ok(request)
}
