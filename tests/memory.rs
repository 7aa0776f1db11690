//! What a fit allocates. This is a program of its own, so that no other test is counted.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use foml::prelude::*;

static IN_USE: AtomicUsize = AtomicUsize::new(0);
static PEAK: AtomicUsize = AtomicUsize::new(0);

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// faer's products reserve whole pages in proportion to the processor's cache, whatever the data's
/// size, and touch only as many as one block of rows needs. Nothing else asks for whole pages.
fn counted(layout: Layout) -> usize {
    if layout.align() < 4096 {
        layout.size()
    } else {
        0
    }
}

// SAFETY: every call is passed unchanged to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let size = counted(layout);
        PEAK.fetch_max(IN_USE.fetch_add(size, Relaxed) + size, Relaxed);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        IN_USE.fetch_sub(counted(layout), Relaxed);
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[test]
fn a_fit_to_tall_data_needs_at_most_a_quarter_of_its_size() -> Result<()> {
    let (n, d, mut random) = (32_000, 32, Random::new(1));
    let x = random.normal_matrix(n, d).add_scalar(10.0);
    let t = x.column(0) + random.normal_vector(n) * 3.0;
    let (phi, bits) = (with_bias_column(&x), x.map(|x| f64::from(x > 10.0)));
    // Nearly dependent columns take the careful routes.
    let tangled = x.map_with_location(|n, _, value| x[(n, 1)] + 1e-5 * value);
    let (two, ten) = (
        Labels::new(t.iter().map(|&t| t > 10.0)),
        Labels::new((0..n).map(|n| n % 10)),
    );
    let logistic = LogisticRegression::new();

    let measure = |name: &str, fit: &dyn Fn() -> Result<()>| {
        let before = IN_USE.load(Relaxed);
        PEAK.store(before, Relaxed);
        fit()?;
        let share = (PEAK.load(Relaxed) - before) as f64 / size_of_val(x.as_slice()) as f64;
        println!("{name}: {share:.3} of the data's size");
        assert!(share <= 0.25);
        Ok(())
    };
    measure("least squares", &|| {
        LeastSquares::new().fit(&phi, &t).map(drop)
    })?;
    measure("least squares by QR", &|| {
        LeastSquares::new().fit(&tangled, &t).map(drop)
    })?;
    measure("ridge", &|| Ridge::new(1.0).fit(&phi, &t).map(drop))?;
    measure("lasso", &|| Lasso::new(100.0).fit(&phi, &t).map(drop))?;
    measure("Bayesian", &|| {
        BayesianRegression::maximum_evidence()
            .fit(&phi, &t)
            .map(drop)
    })?;
    measure("1-of-K", &|| {
        LeastSquaresClassifier::new().fit(&x, &ten).map(drop)
    })?;
    measure("LDA", &|| GaussianClasses::shared().fit(&x, &ten).map(drop))?;
    measure("QDA", &|| {
        GaussianClasses::separate().fit(&x, &two).map(drop)
    })?;
    measure("Gaussian naive Bayes", &|| {
        GaussianClasses::diagonal().fit(&x, &two).map(drop)
    })?;
    measure("naive Bayes", &|| {
        NaiveBayes::bernoulli().fit(&bits, &ten).map(drop)
    })?;
    measure("logistic", &|| logistic.fit(&tangled, &two).map(drop))?;
    measure("softmax", &|| logistic.lambda(1.0).fit(&x, &ten).map(drop))?;
    measure("PCA", &|| Pca::new().fit(&x).map(drop))
}
