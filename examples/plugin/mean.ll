define i32 @mean(i32 noundef %a, i32 noundef %b) {
  %sum = add nsw i32 %a, %b
  %mean = sdiv i32 %sum, 2
  ret i32 %mean
}
