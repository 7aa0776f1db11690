//! Numbers as they are typed in different countries.

/// The character between a number's whole part and its fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecimalMark {
    /// 1,234.5
    Point,
    /// 1.234,5
    Comma,
}

impl DecimalMark {
    pub(super) const BOTH: [Self; 2] = [Self::Point, Self::Comma];

    /// The finite number that a cell spells with this mark, if it does.
    #[inline(always)]
    pub(super) fn parse(self, cell: &str) -> Option<f64> {
        if (self == Self::Point || !cell.contains('.'))
            && let Some(value) = parse_plain(cell)
        {
            return Some(value);
        }
        self.parse_dressed(cell)
    }

    /// Allows a true minus sign, and groups of three digits.
    fn parse_dressed(self, cell: &str) -> Option<f64> {
        let (mark, other) = match self {
            Self::Point => ('.', ','),
            Self::Comma => (',', '.'),
        };
        let (whole, fraction) = cell.split_once(mark).unwrap_or((cell, ""));
        let is_gap = |c: char| c == other || c == '\'' || c == '’' || c.is_whitespace();
        if whole.contains(is_gap) {
            let mut groups = whole.trim_start_matches(['-', '−', '+']).split(is_gap);
            let first = groups.next()?;
            let is_group =
                |group: &str| group.len() == 3 && group.bytes().all(|b| b.is_ascii_digit());
            if !(1..=3).contains(&first.len()) || first.starts_with('0') || !groups.all(is_group) {
                return None;
            }
        }
        let mut plain = String::with_capacity(cell.len());
        plain.extend(whole.chars().filter(|&c| !is_gap(c)));
        plain.extend([if whole == cell { "" } else { "." }, fraction]);
        if !plain.is_ascii() {
            plain = plain.replace('−', "-");
        }
        parse_plain(&plain)
    }

    /// The mark that a cell must be using, if only one makes it a number.
    pub(super) fn shown_by(cell: &str) -> Option<Self> {
        if !cell.contains(['.', ',']) {
            return None;
        }
        match Self::BOTH.map(|mark| mark.parse(cell)) {
            [Some(_), None] => Some(Self::Point),
            [None, Some(_)] => Some(Self::Comma),
            _ => None,
        }
    }
}

/// A finite number as a program writes it.
#[inline(always)]
fn parse_plain(cell: &str) -> Option<f64> {
    // Signs often follow no pattern, so a branch on them would be mispredicted half the time.
    let first = *cell.as_bytes().first()?;
    let is_negative = first == b'-';
    let digits = &cell.as_bytes()[usize::from(is_negative | (first == b'+'))..];
    // Both signs come before the point and the digits in ASCII.
    digits.first().filter(|&&next| next >= b'.')?;
    let size: f64 = fast_float2::parse(digits).ok()?;
    let sign_bit = u64::from(is_negative) << 63;
    size.is_finite()
        .then(|| f64::from_bits(size.to_bits() | sign_bit))
}

/// Whether a cell is a number with either mark.
pub(super) fn is_number(cell: &str) -> bool {
    DecimalMark::BOTH
        .iter()
        .any(|mark| mark.parse(cell).is_some())
}

/// Whether a digit comes before any letter, as in "4O", "12 kg", "₹5" and "(3)". `#` and `@` start
/// tags and colours, not numbers.
pub(super) fn starts_like_number(cell: &str) -> bool {
    cell.trim_start_matches(|c: char| !c.is_alphanumeric() && !matches!(c, '#' | '@'))
        .starts_with(char::is_numeric)
}

pub(super) fn is_year(cell: &str) -> bool {
    cell.len() == 4 && cell.parse().is_ok_and(|year| (1700..=2200).contains(&year))
}

/// TRUE and FALSE, as spreadsheets and R write 1 and 0.
pub(super) fn truth_value(cell: &str) -> Option<f64> {
    let position = ["false", "true"]
        .iter()
        .position(|word| cell.eq_ignore_ascii_case(word))?;
    Some(position as f64)
}
