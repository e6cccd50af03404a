<?php

declare(strict_types=1);

namespace Library\Lending;

use DateTimeImmutable;
use Library\Catalogue\{Book, Shelf};
use Psr\Log\LoggerInterface;

enum Status: string
{
    case Open = 'open';
    case Returned = 'returned';
}

interface Fines
{
    public function amount(Loan $loan, DateTimeImmutable $today): int;
}

final class Loan
{
    public const DAYS = 21;

    private Status $status = Status::Open;

    public function __construct(
        public readonly Book $book,
        public readonly string $reader,
        private DateTimeImmutable $start,
    ) {
    }

    public function due(): DateTimeImmutable
    {
        return $this->start->modify(sprintf('+%d days', self::DAYS));
    }

    public function isOverdue(DateTimeImmutable $today): bool
    {
        return $this->status === Status::Open && $today > $this->due();
    }

    public function close(): static
    {
        $this->status = Status::Returned;

        return $this;
    }
}

class Desk
{
    /** @var array<string, Loan> */
    private array $loans = [];

    public function __construct(private Shelf $shelf, private Fines $fines, private ?LoggerInterface $log = null)
    {
    }

    public function lend(string $isbn, string $reader): Loan
    {
        if (isset($this->loans[$isbn])) {
            throw new \DomainException("{$isbn} is already on loan");
        }
        $loan = new Loan($this->shelf->take($isbn), $reader, start: new DateTimeImmutable());
        $this->log?->info('lent', ['isbn' => $isbn, 'reader' => $reader]);

        return $this->loans[$isbn] = $loan;
    }

    public function takeBack(string $isbn, DateTimeImmutable $today): int
    {
        $loan = $this->loans[$isbn] ?? throw new \OutOfBoundsException($isbn);
        $fine = $loan->isOverdue($today) ? $this->fines->amount($loan, $today) : 0;
        $this->shelf->put($loan->close()->book);
        unset($this->loans[$isbn]);

        return $fine;
    }

    /**
     * @return array<string, int> the fines owed, by reader
     */
    public function owed(DateTimeImmutable $today): array
    {
        $owed = [];
        foreach (array_filter($this->loans, fn (Loan $loan) => $loan->isOverdue($today)) as $loan) {
            $owed[$loan->reader] = ($owed[$loan->reader] ?? 0) + $this->fines->amount($loan, $today);
        }
        arsort($owed);

        return $owed;
    }
}
