target datalayout = "e-i64:64-n8:16:32:64"

%record = type { i32, i16, ptr }
@total = internal global i64 0
@unused = constant [3 x i8] c"ab\00"

declare void @log(i64, ptr) nounwind

define i32 @innocent(i32 %x) {
  %y = and i32 %x, 12
  ret i32 %y
}

define i64 @sum(ptr noundef %records, i32 noundef %count, i1 noundef %loud) {
entry:
  %i = alloca i32
  %sum = alloca i64
  store i32 0, ptr %i
  store i64 0, ptr %sum
  br label %test
test:
  %index = load i32, ptr %i
  %more = icmp ult i32 %index, %count
  br i1 %more, label %body, label %done
body:
  %field = getelementptr inbounds %record, ptr %records, i32 %index, i32 1
  %short = load i16, ptr %field
  %half = lshr i16 %short, 1
  %mixed = xor i16 %half, -21845
  %long = sext i16 %mixed to i64
  %old = load i64, ptr %sum
  %share = udiv i64 %old, 3
  %new = sub i64 %share, %long
  store i64 %new, ptr %sum
  br i1 %loud, label %tell, label %next
tell:
  call void @log(i64 %new, ptr %field)
  br label %next
next:
  %step = add nuw i32 %index, 1
  store i32 %step, ptr %i
  br label %test
done:
  %result = load i64, ptr %sum
  ret i64 %result
}
