//! Sizes past which input is refused. Each is far above anything in the released benchmark.

/// Bytes in a JSON, JSON Lines or other text file.
pub const TEXT_FILE_BYTES: u64 = 4 << 30;
/// Bytes in one record of such a file.
pub const RECORD_BYTES: usize = 16 << 20;
/// Bytes in a record of answers or of pairs, which may hold its images as data URLs.
pub const ANSWER_BYTES: usize = 256 << 20;
/// Levels of lists and objects inside each other, in JSON.
pub const NESTING: usize = 128;
/// Lines above a table's header or above the first JSON record.
pub const TITLE_LINES: usize = 100;
/// Columns in a table.
pub const COLUMNS: usize = 100_000;
/// Unusable records in one file, after which the rest is not read.
pub const BAD_RECORDS: usize = 100_000;
/// Steps in one input or one answer.
pub const STEPS: usize = 1_000;
/// Bytes in an image file.
pub const IMAGE_BYTES: u64 = 256 << 20;
/// Pixels in a decoded image.
pub const IMAGE_PIXELS: u64 = 100_000_000;
/// Battles in one schedule.
pub const BATTLES: usize = 2_000_000;
/// Models in one set of verdicts or scores.
pub const MODELS: usize = 10_000;
/// Models in a schedule, or in a leaderboard with rank ranges. Both look at every two of them.
pub const PAIRED_MODELS: usize = 1_000;
/// Models of which every two are tested against each other.
pub const COMPARED_MODELS: usize = 500;
