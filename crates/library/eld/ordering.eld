impl Ordering {
    ## Swaps `Less` and `Greater`.
    fn reverse(self) -> Ordering { Equal.cmp(self) }

    ## Breaks a tie with `other`.
    fn then(self, other: Ordering) -> Ordering { if self == Equal { other } else { self } }
}
