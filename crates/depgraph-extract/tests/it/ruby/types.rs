use crate::support::check_uses;

#[test]
fn a_value_has_the_class_that_a_test_a_rescue_or_an_operator_gives() {
    let source = "class Line; def total; end; end
class Order
  def total; end
  def [](at) = Line.new
  def []=(at, line); end
  def +(other) = Order.new
end
class Late < StandardError; def total; end; end
def f(any)
  order = Order.new
  order[0].total # uses: Order.[] Line.total
  order[0] = any # uses: Order.[]= ![]
  (order + any).total # uses: Order.+ Order.total
  Order.new.tap { |made| made.total } # uses: Order.total
  order.send(:total) # uses: Order.total ?total
  any.is_a?(Line) && any.total # uses: Line.total
  if any.is_a?(Order)
    any.total # uses: Order.total
    any = any.parent
    any.total # uses: ?total
  end
  case any
  when Line, Order then any.total # uses: Line.total Order.total
  when 1 then any.total # uses: ?total
  end
  any.total unless any.is_a?(Line) # uses: ?total
rescue Late => late
  late.total # uses: Late.total
rescue StandardError => error
  error.total # uses: ?total
end";
    check_uses(&[("a.rb", source)]);
}
