# frozen_string_literal: true

require "date"
require "json"
require_relative "ledger/currency"

module Ledger
  Error = Class.new(StandardError)

  Entry = Struct.new(:date, :amount, :memo) do
    def credit? = amount.positive?

    def to_s
      format("%s %10.2f %s", date.iso8601, amount, memo)
    end
  end

  # Sums whatever has entries.
  module Totals
    def balance(on: Date.today)
      entries.select { |entry| entry.date <= on }.sum(&:amount)
    end

    def by_month
      entries.group_by { |entry| entry.date.strftime("%Y-%m") }
             .transform_values { |group| group.sum(&:amount) }
    end
  end

  class Account
    include Totals

    OVERDRAFT = 100

    attr_reader :name, :entries

    def self.parse(text)
      data = JSON.parse(text, symbolize_names: true)
      data[:entries].each_with_object(new(data[:name])) do |row, account|
        account.record(row[:amount], row[:memo], date: Date.parse(row[:date]))
      end
    rescue JSON::ParserError => e
      raise Error, "not an account: #{e.message}"
    end

    def initialize(name, currency: Currency::DEFAULT)
      @name = name
      @currency = currency
      @entries = []
    end

    def record(amount, memo = nil, date: Date.today)
      raise Error, "#{name} would be overdrawn" unless affordable?(amount)

      entries << Entry.new(date, @currency.round(amount), memo)
      self
    end

    private

    def affordable?(amount)
      amount.positive? || balance + amount >= -OVERDRAFT
    end
  end

  class Book
    include Totals

    def initialize
      @accounts = Hash.new { |accounts, name| accounts[name] = Account.new(name) }
    end

    def entries
      @accounts.values.flat_map(&:entries).sort_by(&:date)
    end

    def transfer(amount, from:, to:)
      @accounts[from].record(-amount, "to #{to}")
      @accounts[to].record(amount, "from #{from}")
    end

    def statement(name)
      account = @accounts.fetch(name) { return "no such account" }
      credits, debits = account.entries.partition(&:credit?)
      <<~TEXT
        #{account.name}: #{account.balance}
        #{(credits + debits).join("\n")}
      TEXT
    end
  end
end
