mod categories;
mod layout;
mod numbers;
mod reading;
mod saving;
