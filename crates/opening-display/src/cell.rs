/// One cell of a [`Table`](crate::Table).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Cell {
    /// Any text, trusted or not.
    Text(String),
    /// A whole number.
    Count(usize),
    /// A fraction: a percentage for readers, and unrounded in CSV.
    Rate(f64),
    /// A number, and how many decimal places readers see.
    Number(f64, usize),
    /// No value, such as a rate over no battles.
    Empty,
    /// A p-value, which readers never see rounded to zero.
    PValue(f64),
    /// A value, and the low and the high end of its interval. CSV gives each a column.
    Estimate(Box<[Cell; 3]>),
}

/// The smallest p-value that four decimal places can show.
const SMALLEST_P: f64 = 0.0001;

impl Cell {
    /// A [`Cell::Rate`], or [`Cell::Empty`] where there is none.
    pub fn rate(fraction: Option<f64>) -> Self {
        fraction.map_or(Self::Empty, Self::Rate)
    }

    /// Whether it belongs in a right-aligned column.
    pub fn is_numeric(&self) -> bool {
        !matches!(self, Self::Text(_))
    }

    /// The value without its interval.
    pub fn value(&self) -> &Self {
        match self {
            Self::Estimate(parts) => &parts[0],
            plain => plain,
        }
    }

    /// The interval for readers, such as `[40.00, 60.00]`, if the cell has one.
    pub fn interval(&self) -> Option<String> {
        let Self::Estimate(parts) = self else { return None };
        let [_, low, high] = &**parts;
        Some(format!("[{low}, {high}]").replace('%', ""))
    }
}

/// The unrounded value, or null where there is none.
impl serde::Serialize for Cell {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Text(text) => text.serialize(serializer),
            Self::Count(count) => count.serialize(serializer),
            Self::Rate(value) | Self::Number(value, _) | Self::PValue(value) => {
                value.serialize(serializer)
            }
            Self::Empty => serializer.serialize_none(),
            Self::Estimate(parts) => parts.serialize(serializer),
        }
    }
}

/// The cell on one line, with no character that a terminal would act on.
impl std::fmt::Display for Cell {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Text(text) => text.chars().try_for_each(|c| {
                if c.is_control() { write!(f, "{}", c.escape_default()) } else { write!(f, "{c}") }
            }),
            Self::Count(count) => write!(f, "{count}"),
            Self::Rate(fraction) => write!(f, "{:.2}%", 100.0 * fraction),
            Self::Number(value, places) => write!(f, "{value:.places$}"),
            Self::Empty => f.write_str("–"),
            Self::PValue(p) if *p < SMALLEST_P => write!(f, "< {SMALLEST_P}"),
            Self::PValue(p) => write!(f, "{p:.4}"),
            Self::Estimate(_) => {
                write!(f, "{} {}", self.value(), self.interval().unwrap_or_default())
            }
        }
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<usize> for Cell {
    fn from(count: usize) -> Self {
        Self::Count(count)
    }
}
